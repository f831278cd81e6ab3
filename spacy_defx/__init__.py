"""Symbol definitions and nested technical terms for spaCy."""
