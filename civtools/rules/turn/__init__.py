"""The player's next turn, research and score."""
