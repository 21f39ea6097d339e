"""A folder of Markdown notes, kept in step with the journal. docs/importing.md has the rules."""
