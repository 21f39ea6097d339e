"""Settings, and where things live on disk."""
