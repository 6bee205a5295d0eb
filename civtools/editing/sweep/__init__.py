"""Experiments: how the result of a capture depends on some fields."""
