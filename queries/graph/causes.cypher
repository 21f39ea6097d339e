MATCH (effect:Memory)<-[l:Link* SHORTEST 1..30 (r, n | WHERE r.relation = 'led_to' AND NOT r.inferred AND n.status <> 'archived')]-(cause:Memory)
WHERE effect.pk IN $pks AND cause.status <> 'archived'
RETURN cause.pk, min(length(l))
