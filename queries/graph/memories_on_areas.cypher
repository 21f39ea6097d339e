MATCH (m:Memory) WHERE m.applies_to <> '' RETURN m.id, m.applies_to
