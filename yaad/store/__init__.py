"""What is on disk: the journals, Kùzu, and the indexes."""
