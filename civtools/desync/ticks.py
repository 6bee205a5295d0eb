"""Finding the tick in the names of a game's files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from civtools.common.errors import CivError
from civtools.desync.name_numbers import NumberInName, decimal_numbers

_STATE_WORD = re.compile(r"(?i)(^|[^a-z])state[ _.-]?$")
_VERSION = re.compile(r"(?i)(^|[^a-z])(v|version)$")
_SEPARATORS = "_- "

# Files that belong together, by name, each with the number that is its tick.
Series = dict[str, NumberInName]


def is_labelled(number: NumberInName) -> bool:
    """Tell whether a name says by itself that this number is the tick."""
    if number.start == 0:
        return len(decimal_numbers(number.name)) == 1
    return number.follows_tick_word or bool(_STATE_WORD.search(number.text_before))


def is_version(number: NumberInName) -> bool:
    """Tell whether a number is marked as a version, as in `settings_v1`."""
    return bool(_VERSION.search(number.text_before))


def _series_key(name: str, numbers: list[NumberInName]) -> tuple[str, str]:
    """Give what the names of a series share: the text before their numbers, and their suffix."""
    prefix = numbers[0].text_before.casefold()
    _, dot, suffix = name[numbers[-1].end :].rpartition(".")
    if not dot:
        return prefix, ""
    return prefix, dot + suffix.casefold()


def series_among(numbers_by_name: Mapping[str, list[NumberInName]]) -> list[Series]:
    """Sort the names that have numbers into series, each name with the number that counts up."""
    groups: dict[tuple[str, str], dict[str, list[NumberInName]]] = defaultdict(dict)
    for name, numbers in numbers_by_name.items():
        if numbers:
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
        rows.add(tuple(number.value for number in numbers[:width]))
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
            plain_choice = _plain_choice(example, unique)
            if plain_choice is not None:
                return plain_choice
            both = " and ".join(example[column].text for column in sorted((best, other)))
            cause = f"in names such as {example[0].name}, both {both} count up"
            raise CivError(cause, "which-tick")
    return best


def _plain_choice(example: list[NumberInName], columns: list[int]) -> int | None:
    """Of several numbers that count up, choose the one that is labelled, or that is no date."""
    labelled = [column for column in columns if example[column].follows_tick_word]
    undated = [column for column in columns if example[column].kind != "date"]
    if len(labelled) == 1:
        return labelled[0]
    if len(undated) == 1 < len(columns):
        return undated[0]
    return None


def without_tick(tick: NumberInName, keeping_numbers: bool) -> str:
    """Name a file as a part of its tick's state, so that all ticks and peers name it alike."""
    name = tick.name
    unwanted = [tick]
    if not keeping_numbers:
        numbers = decimal_numbers(name)
        unwanted += [each for each in numbers if each.end <= tick.start or each.start >= tick.end]
    for number in sorted(unwanted, key=lambda number: number.start, reverse=True):
        name = name[: number.start].rstrip(_SEPARATORS) + name[number.end :]
    return name.lstrip(_SEPARATORS) or "state"
