"""The jobs' results on a terminal."""
