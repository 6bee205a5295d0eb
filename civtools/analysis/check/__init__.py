"""Damage and hazards in a save: one small verifier per subject."""
