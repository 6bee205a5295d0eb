"""Setting fields by their paths."""
