"""Finding the ignore rules under which two runs of the same game agree."""
