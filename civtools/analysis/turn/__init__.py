"""What a player asks of their own game: the next turn, research and the score."""
