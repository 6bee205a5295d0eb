"""Decoding and encoding the two files of a Civilization (1991) save."""
