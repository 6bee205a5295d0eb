"""Replaying a capture on a copy of a save."""
