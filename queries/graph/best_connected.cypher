MATCH (m:Memory)-[l:Link]-(:Memory)
WHERE m.workspace = $workspace AND m.status = 'active' AND m.kind IN $kinds
WITH m.pk AS pk, count(l) AS links
RETURN pk ORDER BY links DESC, pk LIMIT 50
