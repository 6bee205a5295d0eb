"""The human's next turn, their research and their score."""
