// Those that the code can refute, and those that doubt can spread to.
MATCH (m:Memory)
WHERE m.anchored OR m.record CONTAINS '"rests_on"'
RETURN m.id, m.text, m.record
