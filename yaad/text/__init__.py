"""Words: the tokenizer, dates, redaction, contradictions, and what yaad says to people and agents. Pure."""
