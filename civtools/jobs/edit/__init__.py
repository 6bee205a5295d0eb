"""Edits that keep a save consistent, and `patch`, which reaches them by path."""
