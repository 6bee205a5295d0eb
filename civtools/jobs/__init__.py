"""One module or package per command, named as the command. Each is one call that returns data."""
