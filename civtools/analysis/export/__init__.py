"""A whole pair as readable JSON, and back to the same bytes."""
