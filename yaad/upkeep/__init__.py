"""Looking after a store: setting it up, its status, and the doctor."""
