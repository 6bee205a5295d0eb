"""Finding, reading and safely replacing the files of a save."""
