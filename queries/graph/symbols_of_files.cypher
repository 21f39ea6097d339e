MATCH (f:File) WHERE f.pk IN $pks
OPTIONAL MATCH (f)-[:Defines]->(s:Symbol)
RETURN f.path, s.name
