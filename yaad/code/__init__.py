"""The checkout: git, hooks, parsing, resolving and anchors."""
