"""Setting fields by path."""
