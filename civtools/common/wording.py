"""Small pieces of English that several jobs need."""

from collections import Counter
from collections.abc import Iterable

_IRREGULAR = {"city": "cities", "try": "tries", "entry": "entries"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else _IRREGULAR.get(noun, f'{noun}s')}"


def listed(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def tallied(names: Iterable[str]) -> str:
    """`2 Legion and 1 Trireme`"""
    return listed(f"{count} {name}" for name, count in Counter(names).most_common())


def printable(text: str) -> str:
    """Text from a save or a peer, with what a terminal would obey spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
