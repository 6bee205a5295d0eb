"""A game's past: its event log, who held each city, and the civil wars that the log omits."""
