"""Starting a game from nothing."""
