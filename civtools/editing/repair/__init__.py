"""Repairing the findings that have one right answer."""
