MATCH (a:<source>)-[:<table>]->(b:<target>)
WHERE b.pk IN $pks AND NOT a.pk IN $leaving
RETURN DISTINCT b.pk
