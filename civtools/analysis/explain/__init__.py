"""Holding two saves against the rules of a capture."""
