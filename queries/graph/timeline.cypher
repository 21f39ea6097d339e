MATCH (a:Memory)-[:Follows]-(b:Memory) WHERE a.pk IN $pks RETURN a.pk, b.pk
