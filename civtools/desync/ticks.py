"""Finding the tick in the names of a game's files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from civtools.common.errors import CivError

_NUMBER = re.compile(r"[0-9]+")
_EXTENSION = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,7})*$")
_LABEL = re.compile(r"(?i)(^|(^|[^a-z])(t|turn|tick|frame|step|round|state)[ _.-]?)$")
_VERSION = re.compile(r"(?i)(^|[^a-z])(v|version)$")
_SEPARATORS = "_- "

# A run of digits. Its `string` is the name that it stands in.
NumberInName = re.Match[str]
# Files that belong together, by name, each with the number that is its tick.
Series = dict[str, NumberInName]


def numbers_in(name: str) -> list[NumberInName]:
    """Find a name's numbers. Those in its suffix count only if there is no other."""
    extension = _EXTENSION.search(name)
    assert extension, "it matches the empty end of any name"
    in_stem = list(_NUMBER.finditer(name, 0, extension.start()))
    return in_stem or list(_NUMBER.finditer(name))


def _text_before(number: NumberInName) -> str:
    return number.string[: number.start()]


def is_labelled(number: NumberInName) -> bool:
    """Tell whether a name says by itself that this number is the tick."""
    if number.start() == 0:
        return len(numbers_in(number.string)) == 1
    return bool(_LABEL.search(_text_before(number)))


def is_version(number: NumberInName) -> bool:
    """Tell whether a number is marked as a version, as in `settings_v1`."""
    return bool(_VERSION.search(_text_before(number)))


def _series_key(name: str, numbers: list[NumberInName]) -> tuple[str, str]:
    """Give what the names of a series share: the text before their numbers, and their suffix."""
    prefix = _text_before(numbers[0]).casefold()
    _, dot, suffix = name[numbers[-1].end() :].rpartition(".")
    if not dot:
        return prefix, ""
    return prefix, dot + suffix.casefold()


def series_among(names: Sequence[str]) -> list[Series]:
    """Sort the names that have numbers into series, each name with the number that counts up."""
    groups: dict[tuple[str, str], dict[str, list[NumberInName]]] = defaultdict(dict)
    for name in names:
        if numbers := numbers_in(name):
            groups[_series_key(name, numbers)][name] = numbers
    found = []
    for group in groups.values():
        column = _tick_column(list(group.values()))
        found.append({name: numbers[column] for name, numbers in group.items()})
    return found


def _tick_column(names: list[list[NumberInName]]) -> int:
    """Find which number of a series' names is the tick: the first, the second, and so on."""
    example = names[0]
    width = min(len(numbers) for numbers in names)
    rows = set()
    for numbers in names:
        rows.add(tuple(int(number.group()) for number in numbers[:width]))
    columns = [set(values) for values in zip(*rows, strict=True)]
    varying = [column for column in range(width) if len(columns[column]) > 1]
    if not varying:
        labelled = (column for column in range(width) if is_labelled(example[column]))
        return next(labelled, width - 1)
    spans = {column: max(columns[column]) - min(columns[column]) for column in varying}
    unique = [column for column in varying if len(columns[column]) == len(rows)]
    # A year that counts down as the tick counts up takes the larger steps.
    best = min(unique or varying, key=lambda column: spans[column])
    ordered = sorted(rows, key=lambda row: row[best])
    for other in varying:
        if other == best:
            continue
        rises_too = all(earlier[other] < later[other] for earlier, later in pairwise(ordered))
        is_as_good = other in unique and spans[other] == spans[best]
        if not unique or rises_too or is_as_good:
            both = " and ".join(example[column].group() for column in sorted((best, other)))
            cause = f"in names such as {example[0].string}, both {both} count up"
            raise CivError(cause, "which-tick")
    return best


def by_pattern(name: str, pattern: str) -> NumberInName | None:
    """Find the tick by a regular expression: its first group, or all of it."""
    match = re.search(pattern, name)
    if not match:
        return None
    group = 1 if match.re.groups else 0
    if not match.group(group):
        return None
    return _NUMBER.fullmatch(name, match.start(group), match.end(group))


def without_tick(tick: NumberInName, keeping_numbers: bool) -> str:
    """Name a file as a part of its tick's state, so that all ticks and peers name it alike."""
    name = tick.string
    unwanted = [tick] if keeping_numbers else numbers_in(name)
    for number in reversed(unwanted):
        name = name[: number.start()].rstrip(_SEPARATORS) + name[number.end() :]
    return name.lstrip(_SEPARATORS) or "state"
