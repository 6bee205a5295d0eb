"""Building a document from a format that has only texts and names, such as XML or INI."""

import re
from collections import defaultdict
from itertools import count as count_up
from itertools import groupby
from typing import Any

from civtools.common.jsondata import canonical_text

_NUMBER = re.compile(r"(?P<whole>0|-?[1-9]\d{0,30})|-?\d[\d.e+-]{0,30}", re.ASCII)
# The name under which comments and other stray lines are kept.
OTHER_LINES = "#"
# The key that says how the parts of an object take turns, as in "a*2 b*1 a*1".
ORDER = "#order"

NamedParts = list[tuple[str, Any]]


def number_or_text(text: str) -> str | int | float:
    """Make a number of a text, but only if that number is written as the same text again."""
    match = _NUMBER.fullmatch(text)
    if not match:
        return text
    if match["whole"]:
        return int(text)
    try:
        number = float(text)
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
        record[ORDER] = " ".join(runs)
    return record


def key_text(key: Any) -> str:
    """Write a key of any type as a text, which is all that JSON has for keys."""
    if isinstance(key, str):
        return key
    return canonical_text(key)


def object_with_any_keys(entries: list[tuple[str, Any, Any]]) -> dict[str, Any] | None:
    """Make an object of entries, each the name of its key's type, the key, and the value.

    `@keys` names the type, so that 1 is not "1". It is None if two keys are written alike.
    """
    types = {type_name for type_name, _, _ in entries}
    if len(types) > 1:
        record = {f"{type_name}:{key_text(key)}": value for type_name, key, value in entries}
    else:
        record = {key_text(key): value for _, key, value in entries}
    if len(record) < len(entries):
        return None
    if types - {"str"}:
        if "@keys" in record:
            return None
        record["@keys"] = ", ".join(sorted(types))
    return record


def names_in_turn(record: dict[str, Any]) -> list[tuple[str, int | None]]:
    """List an object's parts in their first order, each as its name and its index among its kind.

    A name that stands once has no index.
    """
    names = []
    if ORDER in record:
        for run in record[ORDER].split():
            name, _, count = run.rpartition("*")
            names += [name] * int(count)
    else:
        for name, part in record.items():
            names += [name] * (len(part) if isinstance(part, list) else 1)
    indexes = {name: count_up() for name in record if isinstance(record[name], list)}
    return [(name, next(indexes[name]) if name in indexes else None) for name in names]
