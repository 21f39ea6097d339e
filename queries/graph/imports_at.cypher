MATCH (a:File)-[:Imports]->(b:File) WHERE a.pk IN $pks OR b.pk IN $pks RETURN a.path, b.path
