"""What a whole document says: its symbols with their definitions, and its hierarchy of terms."""
