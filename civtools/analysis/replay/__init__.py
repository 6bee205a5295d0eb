"""A capture, replayed on a copy of a save and told as a story."""
