"""A save as typed objects over its bytes, and the game's tables."""
