MATCH (f:File)-[:Defines]->(a:Symbol)-[u:Calls|Inherits]->(b:Symbol) WHERE b.file IN $pks
RETURN f.path, a.name, label(u), b.file, b.name, u.guessed
