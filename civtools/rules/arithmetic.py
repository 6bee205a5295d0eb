"""The 16-bit arithmetic and the random generator of the DOS program."""


def word(value: int) -> int:
    """Wrap a number into 16 signed bits."""
    return (value + 0x8000) % 0x10000 - 0x8000


def divide(dividend: int, divisor: int) -> int:
    """Divide and round toward zero, unlike Python's `//`, which rounds down."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


class RandomGenerator:
    """The game's random generator. Its state is not stored in a save."""

    def __init__(self, seed: int) -> None:
        self.state = seed
        self.rolls = 0

    def roll(self, sides: int) -> int:
        self.state = (self.state * 214013 + 2531011) % 2**32
        self.rolls += 1
        return sides * (self.state >> 16 & 0x7FFF) >> 15


def clamp(value: int, lowest: int, highest: int) -> int:
    """Limit a number to a range. If `lowest` exceeds `highest`, return `highest`."""
    return min(max(value, lowest), highest)
