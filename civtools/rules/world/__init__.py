"""A new game: the world that a seed gives, and where the civs start on it."""
