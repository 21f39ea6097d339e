MATCH (n:<table>) WHERE n.pk IN $pks DETACH DELETE n
