MATCH (a:Symbol:File)-[u:Calls|Uses|Inherits|Overrides]->(b:Symbol) WHERE coalesce(a.file, a.pk) IN $pks
RETURN coalesce(a.file, a.pk), coalesce(a.name, ''), label(u), b.file, b.name, u.guessed
