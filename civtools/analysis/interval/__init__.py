"""What happened between two saves of a game: the cities that fell, and the civil wars."""
