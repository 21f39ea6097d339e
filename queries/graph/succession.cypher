MATCH (a:Memory)-[l:Link* SHORTEST 1..30 (r, n | WHERE r.relation = 'supersedes')]-(b:Memory)
WHERE a.pk IN $pks
RETURN b.pk, min(length(l))
