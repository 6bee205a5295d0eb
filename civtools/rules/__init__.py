"""What the game does. Each rule changes a save and tells what happened as events."""
