"""Writing: validate, redact, find anchors and entities, reconcile, append, apply."""
