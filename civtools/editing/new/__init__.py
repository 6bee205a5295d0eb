"""Creating a new game."""
