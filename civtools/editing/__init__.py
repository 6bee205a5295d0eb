"""Changing a save: the larger edits, `patch`, `repair`, spreadsheets, imports and new games."""
