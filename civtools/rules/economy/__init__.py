"""What the game works out for a city at the start of its owner's turn. Nothing is written."""
