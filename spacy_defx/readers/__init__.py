"""Files in, prose out."""
