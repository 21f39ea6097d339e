MATCH (m:Memory)-[t:Touches]->(f:File) WHERE f.pk IN $files RETURN m.pk, f.pk, t.gone
