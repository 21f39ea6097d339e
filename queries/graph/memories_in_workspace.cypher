MATCH (m:Memory)
WHERE m.workspace = $workspace AND m.status IN $statuses AND m.kind IN $kinds
RETURN m.id, m.text, m.record
