"""Memories in and out of yaad: export, import, a team's sync and a vault of notes."""
