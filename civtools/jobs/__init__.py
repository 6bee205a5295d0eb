"""One thin call per command, named as the command. It opens its saves, and returns data."""
