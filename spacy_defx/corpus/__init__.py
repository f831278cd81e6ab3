"""Labelled text: our corpus format, other people's formats, and the Docs that spaCy trains on."""
