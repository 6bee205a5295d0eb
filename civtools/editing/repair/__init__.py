"""Repairing the damage for which the correct value is certain."""
