MATCH (a:Symbol)-[u:Overrides]->(b:Symbol) WHERE a.pk IN $pks
RETURN a.pk, b.file, b.name, 'Overridden', u.guessed
