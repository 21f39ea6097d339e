MATCH (a:<source>)-[n:<table>]->(b:<target>) WHERE a.<owner> IN $owners RETURN a.pk, b.pk<columns>
