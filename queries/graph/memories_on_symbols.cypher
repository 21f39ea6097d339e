MATCH (m:Memory)-[:Touches]->(s:Symbol) WHERE s.file IN $files RETURN m.pk, s.file, s.name
