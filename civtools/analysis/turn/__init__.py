"""Reports on the player's own civ: the next turn, research and the score."""
