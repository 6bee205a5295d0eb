"""The game's rules. Each rule changes a save and emits events that record what happened."""
