"""What differs between two saves, in the game's words."""
