"""What every part needs, and no part owns: errors, limits, wording, path syntax and safe files."""
