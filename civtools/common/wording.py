"""Helpers for formatting English text."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

_IRREGULAR = {"city": "cities", "try": "tries", "entry": "entries"}


def pluralize(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 city` or `2 cities`."""
    if number != 1:
        noun = _IRREGULAR.get(noun, f"{noun}s")
    return f"{number:,} {noun}"


def join_and(items: Iterable[object], last: str = "and") -> str:
    """Join items as `a, b and c`."""
    words = [str(item) for item in items]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def join_some(items: Iterable[object], most: int = 6) -> str:
    """Join the first few items, followed by the number of remaining ones."""
    words = list(items)
    shown = words[:most]
    if len(words) > most:
        shown.append(f"{len(words) - most:,} more")
    return join_and(shown)


def format_percent(share: float) -> str:
    """Format a fraction as a percentage. Only exactly 1 is 100%, and only exactly 0 is 0%."""
    if 0 < share < 0.001:
        return "0.1%"
    return f"{math.floor(share * 1000) / 10:g}%"


def join_counts(names: Iterable[str]) -> str:
    """Count equal names, as `2 Legion and 1 Trireme`."""
    return join_and(f"{count} {name}" for name, count in Counter(names).most_common())


def printable(text: str) -> str:
    """Escape control characters, so that text from a save or a peer is safe to print."""
    if text.isprintable():
        return text
    return "".join(_escaped(char) for char in text)


def _escaped(char: str) -> str:
    if char.isprintable():
        return char
    return ascii(char).strip("'")


def shorten_names(files: Sequence[str]) -> tuple[Path, list[Path]]:
    """Split file names into their common folder and the remainder of each."""
    paths = [Path(file) for file in files]
    folders = [path.parent.parts for path in paths]
    shared = []
    for names in zip(*folders, strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    rests = [Path(*path.parts[len(shared) :]) for path in paths]
    return Path(*shared), rests
