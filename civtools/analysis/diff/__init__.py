"""The differences between two saves, described in game terms."""
