"""Which capitals would split their civs."""
