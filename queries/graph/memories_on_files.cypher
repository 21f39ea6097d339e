MATCH (m:Memory)-[:Touches]->(f:File) WHERE f.pk IN $files RETURN m.pk, f.pk, ''
