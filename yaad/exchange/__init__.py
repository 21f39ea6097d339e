"""Memories in and out of yaad: export and import."""
