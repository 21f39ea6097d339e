MATCH (m:Memory)-[:Mentions]->(e:Entity) WHERE e.pk IN $pks RETURN m.pk, e.pk
