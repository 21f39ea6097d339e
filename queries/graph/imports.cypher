MATCH (a:File)-[:Imports]->(b:File) RETURN a.pk, collect(b.pk)
