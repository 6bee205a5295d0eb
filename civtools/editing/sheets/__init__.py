"""Exporting tables as CSV, and applying an edited CSV file to a save."""
