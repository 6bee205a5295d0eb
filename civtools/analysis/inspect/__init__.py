"""A save's contents as tables."""
