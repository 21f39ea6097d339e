MATCH (:<source>)-[n:<table>]->(b:<target>) WHERE b.pk IN $pks DELETE n
