MATCH (m:Memory) WHERE m.applies_to <> '' RETURN m.pk, m.applies_to
