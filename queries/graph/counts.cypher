MATCH (m:Memory) WHERE m.workspace = $workspace RETURN m.status, m.kind, m.freshness, m.severity, count(*)
