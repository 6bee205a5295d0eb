"""What the game computes for a city at the start of its owner's turn. Nothing is written."""
