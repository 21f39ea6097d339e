UNWIND $rows AS r
WITH r, r.pk AS x
MATCH (n:<table> {pk: x})
SET <assignments>
