"""Bytes to fields and back, for the two files of a Civilization (1991) save."""
