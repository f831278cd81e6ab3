"""The two pipeline components, and what they share."""
