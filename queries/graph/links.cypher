MATCH (a:Memory)-[l:Link]->(b:Memory) WHERE a.pk IN $pks OR b.pk IN $pks
RETURN a.pk, l.relation, b.pk, l.weight, l.label, l.inferred
