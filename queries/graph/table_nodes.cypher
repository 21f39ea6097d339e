// The `table_` queries are templates: names in angle brackets come from the schema, never from users.
MATCH (n:<table>) WHERE n.<owner> IN $owners RETURN <columns>
