"""What a change does, against what the project remembers."""
