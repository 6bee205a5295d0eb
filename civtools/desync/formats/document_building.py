"""Building a document from a format that has only texts and names, such as XML or INI."""

import re
from collections import defaultdict
from itertools import groupby
from typing import Any

_NUMBER = re.compile(r"-?\d[\d.e+-]{0,30}", re.ASCII)
# The name under which comments and other stray lines are kept.
OTHER_LINES = "#"

NamedParts = list[tuple[str, Any]]


def number_or_text(text: str) -> str | int | float:
    """Make a number of a text, but only if that number is written as the same text again."""
    if not _NUMBER.fullmatch(text):
        return text
    number: int | float
    try:
        number = int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return text
    if repr(number) == text:
        return number
    return text


def object_of(parts: NamedParts) -> dict[str, Any]:
    """Make an object of named parts. A name that stands several times gets a list."""
    record = dict(parts)
    if len(record) == len(parts):
        return record
    by_name = defaultdict(list)
    for name, part in parts:
        by_name[name].append(part)
    for name, items in by_name.items():
        if len(items) > 1:
            record[name] = items
    # Lists alone would lose how different names take turns.
    names = [name for name, _ in parts if name != OTHER_LINES]
    runs = [f"{name}*{len(list(run))}" for name, run in groupby(names)]
    if len(runs) > len(set(names)):
        record["#order"] = " ".join(runs)
    return record
