MATCH (n:<table>) WHERE n.pk IN $pks DELETE n
