MATCH (foundation:Memory)<-[l:RestsOn* SHORTEST 1..30]-(dependant:Memory)
WHERE foundation.pk IN $pks
RETURN dependant.pk, min(length(l))
