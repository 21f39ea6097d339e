MATCH (m:Memory)-[:Touches]->(s:Symbol) WHERE s.file IN $files RETURN m.id, s.file, s.name
