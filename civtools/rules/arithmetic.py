"""Numbers as a 16-bit DOS program has them."""


def word(value: int) -> int:
    """Wrap a number into 16 signed bits."""
    return (value + 0x8000) % 0x10000 - 0x8000


def divide(dividend: int, divisor: int) -> int:
    """Divide toward zero, where Python's `//` goes down."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


class Dice:
    """The game's random generator. A save does not hold its state."""

    def __init__(self, seed: int) -> None:
        self.state = seed
        self.rolls = 0

    def roll(self, sides: int) -> int:
        self.state = (self.state * 214013 + 2531011) % 2**32
        self.rolls += 1
        return sides * (self.state >> 16 & 0x7FFF) >> 15


def clamp(value: int, lowest: int, highest: int) -> int:
    """Hold a number within bounds. Where those cross, the upper one wins."""
    return min(max(value, lowest), highest)
