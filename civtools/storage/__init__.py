"""Where a save lives: finding, reading and safely replacing its files."""
