// As uses_of_symbols, for them all. In columns, since a row costs more than its values.
MATCH (b:Symbol)<-[u:Calls|Uses|Inherits]-(a:Symbol:File)
RETURN label(u), u.guessed, collect(b.pk), collect(coalesce(a.file, a.pk)), collect(coalesce(a.name, ''))
