MATCH (b:Symbol)<-[u:Calls|Inherits]-(a:Symbol) WHERE b.pk IN $pks AND NOT u.guessed
RETURN b.pk, a.file, a.name, label(u), b.file, b.name
