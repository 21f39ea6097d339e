UNWIND $rows AS r CREATE (:<table> {<values>})
