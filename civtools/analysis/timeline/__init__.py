"""One game through time."""
