"""Small pieces of English that several jobs need."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

_IRREGULAR = {"city": "cities", "try": "tries", "entry": "entries"}


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as `1 city` or `2 cities`."""
    return f"{number:,} {noun if number == 1 else _IRREGULAR.get(noun, f'{noun}s')}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Join items as `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def some_of(items: Iterable[object], most: int = 6) -> str:
    """List the first few items, and count the rest."""
    words = list(items)
    return listed([*words[:most], *[f"{len(words) - most:,} more"] * (len(words) > most)])


def tallied(names: Iterable[str]) -> str:
    """Count equal names, as `2 Legion and 1 Trireme`."""
    return listed(f"{count} {name}" for name, count in Counter(names).most_common())


def printable(text: str) -> str:
    """Make text from a save or a peer safe to print, by spelling out what a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def command_line(*words: object) -> str:
    """Write a command to paste. Double quotes are the only ones that all shells share."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w./=:-]+", word):
            return word
        return shlex.quote(word) if re.search(r'["$`!%]|\\$', word) else f'"{word}"'

    return " ".join(quoted(str(word)) for word in words)


def shorten_names(files: Sequence[str]) -> tuple[Path, list[Path]]:
    """Split file names into the folder that they share, and what is left of each."""
    steps = zip(*(Path(file).parent.parts for file in files), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len({*names}) == 1, steps)]
    return Path(*shared), [Path(*Path(file).parts[len(shared) :]) for file in files]
