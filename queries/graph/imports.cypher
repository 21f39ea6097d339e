MATCH (a:File)-[:Imports]->(b:File) RETURN a.pk, b.pk
