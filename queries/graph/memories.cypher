MATCH (m:Memory) WHERE m.pk IN $pks RETURN m.id, m.text, m.record
