MATCH (a:Memory)-[l:Link]->(b:Memory) WHERE a.pk IN $pks
RETURN a.id, l.relation, b.id, l.weight, l.label
