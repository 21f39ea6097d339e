MATCH (a:<source>)-[n:<table>]->(:<target>) WHERE a.pk IN $pks DELETE n
