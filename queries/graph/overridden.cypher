MATCH (a:Symbol)-[u:Overrides]->(b:Symbol) RETURN a.pk, b.file, b.name, u.guessed
