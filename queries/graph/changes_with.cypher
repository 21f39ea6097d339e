MATCH (a:File)-[c:ChangesWith]->(b:File) WHERE a.pk IN $pks
RETURN a.path, b.path, c.weight, c.commits
