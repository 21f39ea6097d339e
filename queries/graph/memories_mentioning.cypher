MATCH (m:Memory)-[:Mentions]->(e:Entity) WHERE e.pk IN $pks RETURN e.pk, collect(m.pk)
