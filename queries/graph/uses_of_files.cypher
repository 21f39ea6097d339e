MATCH (b:Symbol)<-[u:Calls|Uses|Inherits|Overrides]-(a:Symbol:File) WHERE b.file IN $pks
RETURN coalesce(a.file, a.pk), coalesce(a.name, ''), label(u), b.file, b.name, u.guessed
