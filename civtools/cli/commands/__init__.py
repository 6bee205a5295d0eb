"""One module per command: it takes the arguments, calls the job and picks a view."""
