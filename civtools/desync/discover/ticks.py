"""The tick in a file's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from civtools.common.errors import CivError

_DECIMAL = re.compile(r"[0-9]+")
_EXTENSION = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,7})*$")
_MAYBE_HEX = re.compile(r"(?ai)(?<![0-9a-z])(0x[0-9a-f]{1,64}|[0-9a-f]{4,64})(?![0-9a-z])")
_LETTER_AFTER_DIGIT = re.compile(r"(?ai)\d[a-fx]")
_SURELY_HEX_WIDTH = 6
# Year, month and day, and perhaps a time. Only with dots may month and day have one digit.
_DATE = re.compile(
    r"(?<![\d.])(\d{3,4})(?:\.(\d\d?)\.(\d\d?)|[-_](\d\d)[-_](\d\d))"
    r"(?:[T_ -](\d\d)[-_.:](\d\d)(?:[-_.:](\d\d))?)?(?!\d)",
    re.ASCII,
)
_TICK_WORD = re.compile(r"(?i)(^|[^a-z])(t|turn|tick|frame|step|round)[ _.-]?$")


class NumberInName(NamedTuple):
    """A number, and where it stands in a name. A date's value is its digits, as in 14441111."""

    name: str
    start: int
    end: int
    value: int
    kind: Literal["decimal", "hex", "date"] = "decimal"

    @property
    def text(self) -> str:
        """The number as it is written."""
        return self.name[self.start : self.end]

    @property
    def text_before(self) -> str:
        """The part of the name that leads up to it."""
        return self.name[: self.start]

    @property
    def follows_tick_word(self) -> bool:
        """Whether a word such as "turn" stands before it."""
        return bool(_TICK_WORD.search(self.text_before))

    def as_hex(self) -> "NumberInName":
        """Read the same digits as hex."""
        return self._replace(value=int(self.text, 16), kind="hex")


def _stem_end(name: str) -> int:
    extension = _EXTENSION.search(name)
    assert extension, "it matches the empty end of any name"
    return extension.start()


def decimal_numbers(name: str) -> list[NumberInName]:
    """Find each run of digits in a name. Those in its suffix count only if there is no other."""
    matches = list(_DECIMAL.finditer(name, 0, _stem_end(name))) or list(_DECIMAL.finditer(name))
    return [NumberInName(name, *match.span(), int(match.group())) for match in matches]


def numbers_by_name(names: Sequence[str]) -> dict[str, list[NumberInName]]:
    """Find the numbers in each name. Whether a word is hex is seen from all names like it."""
    hex_numbers = _hex_numbers(names)
    found = {}
    for name in names:
        numbers = hex_numbers[name]
        for number in (*_dates(name), *decimal_numbers(name)):
            if not any(number.start < taken.end and taken.start < number.end for taken in numbers):
                numbers.append(number)
        found[name] = sorted(numbers, key=lambda number: number.start)
    return found


def _dates(name: str) -> Iterable[NumberInName]:
    for match in _DATE.finditer(name):
        year, month, day, *time = (int(part) for part in match.groups() if part)
        digits = f"{year}" + "".join(f"{part:02}" for part in (month, day, *time))
        date = NumberInName(name, *match.span(), int(digits), "date")
        if 1 <= month <= 12 and 1 <= day <= 31 and not date.follows_tick_word:
            yield date


def _hex_numbers(names: Sequence[str]) -> dict[str, list[NumberInName]]:
    # The words that stand at the same place in names of the same shape.
    columns: dict[tuple[str, int], list[NumberInName]] = defaultdict(list)
    for name in names:
        shape = _DECIMAL.sub("0", _MAYBE_HEX.sub("#", name))
        for index, match in enumerate(_MAYBE_HEX.finditer(name, 0, _stem_end(name))):
            columns[shape, index].append(NumberInName(name, *match.span(), value=0))
    found: dict[str, list[NumberInName]] = defaultdict(list)
    for column in columns.values():
        if _is_hex([number.text for number in column]):
            for number in column:
                found[number.name].append(number.as_hex())
    return found


def _is_hex(words: list[str]) -> bool:
    """Tell hex from a letter before a decimal number, as in f100, and from one after it."""
    if not any(_LETTER_AFTER_DIGIT.search(word) for word in words):
        return False
    return any(word.startswith("0") or len(word) >= _SURELY_HEX_WIDTH for word in words)


def by_pattern(text: str, pattern: str) -> NumberInName | None:
    """Find a number by a regular expression: its first group, or all of it.

    It is in hex if that group is named `hex`, or if it has the letters of hex.
    """
    match = re.search(pattern, text)
    if not match:
        return None
    group = 1 if match.re.groups else 0
    digits = match.group(group) or ""
    if not re.fullmatch(r"(?ai)(0x)?[0-9a-f]{1,64}", digits):
        return None
    number = NumberInName(text, *match.span(group), value=0)
    if digits.isdecimal() and "hex" not in match.re.groupindex:
        return number._replace(value=int(digits))
    return number.as_hex()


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
