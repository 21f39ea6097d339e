// A bound cannot be a parameter.
MATCH (a:Memory)-[l:Link* SHORTEST 1..<depth>]-(b:Memory)
WHERE a.pk IN $pks
RETURN b.pk, min(length(l))
