"""One self-contained HTML page on a save, or on the step between two."""
