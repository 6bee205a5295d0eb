"""Everything that a page tells about a save, or about the step between two."""
