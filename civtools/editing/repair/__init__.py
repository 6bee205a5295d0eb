"""Mending the findings that have one right answer."""
