"""What is a symbol, when two are the same, and how math reads as Unicode. Nothing here knows of spaCy or torch."""
