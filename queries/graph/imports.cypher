MATCH (a:File)-[:Imports]->(b:File) RETURN a.path, b.path
