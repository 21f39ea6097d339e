MATCH (f:File) WHERE f.language <> '' RETURN f.pk, f.path, f.churn
