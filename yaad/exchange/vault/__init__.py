"""A folder of Markdown notes, kept in step with the journal. docs/vault.md has the rules."""
