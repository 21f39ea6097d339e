MATCH (p:Position) RETURN p.reached
