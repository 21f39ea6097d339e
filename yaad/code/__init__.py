"""The checkout: git and its hooks, parsing, and resolving imports and calls."""
