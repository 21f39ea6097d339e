"""Every way to change a memory: validate, redact, anchor, reconcile, append."""
