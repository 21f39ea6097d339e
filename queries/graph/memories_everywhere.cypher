MATCH (m:Memory) RETURN m.id, m.text, m.record
