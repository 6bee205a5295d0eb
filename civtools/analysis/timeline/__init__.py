"""One game through time: its saves in order, and the frames of an animation."""
