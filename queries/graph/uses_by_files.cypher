MATCH (a:Symbol)-[u:Calls|Inherits]->(b:Symbol)<-[:Defines]-(f:File) WHERE a.file IN $pks
RETURN a.file, a.name, label(u), f.path, b.name, u.guessed
