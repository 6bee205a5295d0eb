"""Checking saves for damage and hazards. The verifiers are in `civtools.validation`."""
