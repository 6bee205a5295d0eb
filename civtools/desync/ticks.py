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

# The number's place in its name.
Spot = re.Match[str]


def numbers_in(name: str) -> list[Spot]:
    """Those in its suffix count only where there is no other, so that `turn12.c7` has one."""
    extension = _EXTENSION.search(name)
    end = extension.start() if extension else len(name)
    return [*_NUMBER.finditer(name, 0, end)] or [*_NUMBER.finditer(name)]


def is_labelled(spot: Spot) -> bool:
    """Tell whether a name says by itself that this number is the tick."""
    is_alone = len(numbers_in(spot.string)) == 1
    return bool(_LABEL.search(spot.string[: spot.start()])) and (spot.start() > 0 or is_alone)


def is_version(spot: Spot) -> bool:
    return bool(_VERSION.search(spot.string[: spot.start()]))


def series_among(names: Sequence[str]) -> list[dict[str, Spot]]:
    """Sort the names that have numbers into series, each name with the number that counts up."""
    families: dict[tuple[str, str], dict[str, list[Spot]]] = defaultdict(dict)
    for name in names:
        if spots := numbers_in(name):
            suffix = name[spots[-1].end() :].rpartition(".")[1:]
            families[
                name[: spots[0].start()].casefold(), "".join(suffix).casefold() * bool(suffix[0])
            ][name] = spots
    return [
        {name: spots[column] for name, spots in family.items()}
        for family in families.values()
        for column in [_counting_column(list(family.values()))]
    ]


def _counting_column(names: list[list[Spot]]) -> int:
    width = min(map(len, names))
    rows = {tuple(int(spot[0]) for spot in spots[:width]) for spots in names}
    columns = list(zip(*rows, strict=True))
    varying = [index for index, column in enumerate(columns) if len({*column}) > 1]
    if not varying:
        labelled = (index for index in range(width) if is_labelled(names[0][index]))
        return next(labelled, width - 1)
    spans = {index: max(columns[index]) - min(columns[index]) for index in varying}
    counters = [index for index in varying if len({*columns[index]}) == len(rows)]
    # A year that counts down as the tick counts up takes the larger steps.
    best = min(counters or varying, key=spans.__getitem__)
    ordered = sorted(rows, key=lambda row: row[best])
    for other in (index for index in varying if index != best):
        rises = all(a[other] < b[other] for a, b in pairwise(ordered))
        if not counters or rises or (other in counters and spans[other] == spans[best]):
            spots = names[0]
            both = " and ".join(spots[index][0] for index in sorted((best, other)))
            raise CivError(
                f"in names such as {spots[0].string}, both {both} count up", "which-tick"
            )
    return best


def by_pattern(name: str, pattern: str) -> re.Match[str] | None:
    """Find the tick by a regular expression: its first group, or all of it."""
    if not (match := re.search(pattern, name)):
        return None
    return (
        _NUMBER.fullmatch(name, *match.span(1 if match.re.groups else 0))
        if match.group(match.re.groups and 1)
        else None
    )


def without_tick(spot: Spot, keeping_numbers: bool) -> str:
    """Name a file as a part of its tick's state, so that all ticks and peers name it alike."""
    name = spot.string
    if not keeping_numbers:
        for each in reversed(numbers_in(name)):
            name = name[: each.start()].rstrip("_- ") + name[each.end() :]
        return name.lstrip("_- ") or "state"
    return (name[: spot.start()].rstrip("_- ") + name[spot.end() :]).lstrip("_- ") or "state"
