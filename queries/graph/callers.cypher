// Joining their own callers on here takes ten times as long as asking for those afterwards.
MATCH (used:Symbol)<-[u:Calls|Inherits* SHORTEST 1..2 (r, n | WHERE NOT r.guessed)]-(caller:Symbol)
WHERE used.pk IN $pks
RETURN caller.pk, min(length(u))
