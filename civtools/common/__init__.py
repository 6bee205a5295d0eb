"""Shared helpers: errors, limits, argument checks, wording, path syntax and safe file access."""
