"""Kinds, relations, records, operations and their fold. Pure: no files, no processes."""
