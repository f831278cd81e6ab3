"""The networks: one encoder and the heads on it. Nothing here knows of files or of the glossary."""
