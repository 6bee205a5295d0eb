"""What happened between two saves, and whether the rules of a capture reproduce the second."""
