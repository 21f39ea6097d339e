// As uses_of_symbols. This join reads every edge, where IN compares every symbol with every key.
UNWIND $pks AS key
MATCH (b:Symbol {pk: key})<-[u:Calls|Uses|Inherits]-(a:Symbol:File)
RETURN b.pk, coalesce(a.file, a.pk), coalesce(a.name, ''), label(u), u.guessed
