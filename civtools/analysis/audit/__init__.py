"""Auditing a save for anything that normal play cannot produce."""
