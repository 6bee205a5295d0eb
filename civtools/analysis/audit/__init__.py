"""Whether play could have made a save."""
