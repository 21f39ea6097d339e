MATCH (f:File) WHERE f.language <> ''
RETURN f.language AS language, count(*) AS files ORDER BY files DESC, language LIMIT 3
