"""Finding the numbers in the names of a game's files: decimal, in hex, or dates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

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
