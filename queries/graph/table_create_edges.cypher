// Matching both ends in one clause would plan a cross product.
UNWIND $rows AS r
WITH r, r.source AS x, r.target AS y
MATCH (a:<source> {pk: x})
WITH r, a, y
MATCH (b:<target> {pk: y})
CREATE (a)-[:<table> {<values>}]->(b)
