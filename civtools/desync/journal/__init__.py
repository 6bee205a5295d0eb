"""One player's record of a game: checksums, states and notes."""
