MATCH (m:Memory)-[:Touches]->(f:File) WHERE f.pk IN $files RETURN m.id, f.pk, ''
