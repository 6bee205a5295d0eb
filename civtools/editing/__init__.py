"""Changes to a save: the larger edits, `patch`, `repair`, tables, imports and new games."""
