MATCH (f:File) RETURN f.path
