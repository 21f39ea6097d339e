MATCH (m:Memory)-[:LearnedIn]->(s:Session {pk: $session}) RETURN m.id, m.text, m.record
