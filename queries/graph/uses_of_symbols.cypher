// Code outside any symbol is its file's, and has no name.
MATCH (b:Symbol)<-[u:Calls|Uses|Inherits]-(a:Symbol:File) WHERE b.pk IN $pks
HINT a JOIN (b JOIN u)
RETURN b.pk, coalesce(a.file, a.pk), coalesce(a.name, ''), label(u), u.guessed
