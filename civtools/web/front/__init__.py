"""The editor's front end. It draws what the desk answers, and knows no rule of the game."""
