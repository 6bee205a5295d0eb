"""The names of a field's values, and the values that the game accepts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from civformats.history import NOBODY, Kind
from civformats.sve import CIV_SLOTS, HEIGHT, UNIT_SLOTS, WIDTH
from civtools.common.errors import MISSING, UnknownNameError
from civtools.common.name_match import as_integer, normalize_name, unknown_name
from civtools.model import tables
from civtools.model.calendar import parse_year
from civtools.model.ids import Difficulty, Domain, Government, Specialist
from civtools.model.tables import NONE

_UNKNOWN_BIT = re.compile(r"bit[0-9]+")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3}){1,9}")
_PLAIN_WORD = re.compile(r"\w+")


class Vocabulary:
    """The named values of one value type. `numbers` are the valid values that have no name.

    `stock` has the English game's names, which are used if no current name matches.
    """

    def __init__(
        self,
        noun: str,
        names: Mapping[int, str] | None = None,
        numbers: range = range(0),
        aliases: Sequence[tuple[int, str]] = (),
        stock: Sequence[tuple[int, str]] = (),
    ) -> None:
        self.noun = noun
        self.names = names or {}
        self.numbers = numbers
        self.aliases = aliases
        self.stock = stock
        self._words: dict[int, str | int] = {}
        self._labels: dict[int, str] = {}

    def plus(self, names: Mapping[int, str], noun: str = "") -> Vocabulary:
        """Return a vocabulary with additional names."""
        names = {**self.names, **names}
        return Vocabulary(noun or self.noun, names, self.numbers, self.aliases, self.stock)

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        by_word: dict[str, set[int]] = {}
        for number, name in (*self.names.items(), *self.aliases):
            if normalize_name(name):
                by_word.setdefault(normalize_name(name), set()).add(number)
        return by_word

    def knows(self, word: str) -> bool:
        """Return whether any value has this name."""
        return bool(self.matches(word))

    def matches(self, word: str) -> list[int]:
        """Return the values that have this name."""
        stock = (
            number for number, name in self.stock if normalize_name(name) == normalize_name(word)
        )
        return sorted(self._by_word.get(normalize_name(word)) or {*stock})

    def find(self, word: str) -> int:
        """Return the number for a name or a numeral."""
        if (number := as_integer(word)) is not None:
            return number
        if _THOUSANDS.fullmatch(word.strip()):
            return int(word.replace(",", ""))
        matches = self.matches(word)
        if len(matches) > 1:
            numbers = " or ".join(map(str, matches))
            raise UnknownNameError(
                f"{word!r} matches more than one {self.noun}", hint=f"use {numbers}"
            )
        if matches:
            return matches[0]
        if self.noun == "building" and FIXED_VOCABULARIES["wonder"].knows(word):
            wonder = FIXED_VOCABULARIES["wonder"].label(FIXED_VOCABULARIES["wonder"].find(word))
            raise UnknownNameError(
                "that is a wonder, not a building", hint=f"use the path wonders.{wonder}"
            )
        if not self.names and self.noun != "city":
            raise UnknownNameError(f"{word[:80]!r} is not a whole number")
        error = unknown_name(self.noun, word, self.names.values())
        if self.noun in ("civ", "city", "city name"):
            error.subcode = MISSING
        raise error

    def word(self, number: int) -> str | int:
        """Return a number's name if `find` maps it back to that number, or else the number."""
        number = int(number)
        if number not in self.names:
            return number
        if number not in self._words:
            name = self.names[number]
            key = normalize_name(name)
            is_unique = self._by_word.get(key) == {number} and as_integer(name) is None
            self._words[number] = name if is_unique and not _UNKNOWN_BIT.fullmatch(key) else number
        return self._words[number]

    def label(self, number: int) -> str:
        """Return a number as a path step that needs no quoting in any shell."""
        number = int(number)
        if number not in self.names:
            return str(number)
        if number not in self._labels:
            label = str(self.word(number)).replace(".", "").replace("'", "").replace(" ", "_")
            is_plain = _PLAIN_WORD.fullmatch(label) and as_integer(label) is None
            self._labels[number] = label if is_plain else str(number)
        return self._labels[number]

    def allows(self, number: int) -> bool:
        """Return whether a number is a valid value."""
        return number in self.numbers or number in self.names

    def describe(self) -> str:
        """Return a short list of the valid values."""
        choices = [f"{self.numbers[0]}..{self.numbers[-1]}"] if self.numbers else []
        named = [name for number, name in self.names.items() if number not in self.numbers]
        return ", ".join([*choices, *named[:12], *(["..."] if len(named) > 12 else [])])


class _Years(Vocabulary):
    def find(self, word: str) -> int:
        return parse_year(word)


class _Tenths(Vocabulary):
    def find(self, word: str) -> int:
        if not word.strip().endswith("%"):
            return super().find(word)
        percent = super().find(word.strip().removesuffix("%"))
        if percent % 10:
            raise UnknownNameError(f"{percent}% is not a valid rate: rates go in steps of 10%")
        return percent // 10

    def describe(self) -> str:
        return "0..10, or 0% to 100%"


class _Roles(Vocabulary):
    def find(self, word: str) -> int:
        return ROLES.find(word)


def _listed(noun: str, names: Iterable[str]) -> Vocabulary:
    return Vocabulary(noun, dict(enumerate(names)))


def _up_to(highest: int, lowest: int = 0) -> Vocabulary:
    return Vocabulary("number", numbers=range(lowest, highest + 1))


_ADVANCE = Vocabulary("advance", tables.ADVANCES)
# What the AI uses a unit type for. These names are only for input and display, because `get` and
# the export return the number.
ROLES = _listed(
    "role", ("settle", "attack", "defend", "sea attack", "air attack", "transport", "civilian")
)
_WORK = {
    0x00: "none",
    0x02: "road",
    0x40: "irrigate",
    0x80: "mine",
    0xC0: "fortress",
    0x82: "clean",
}

# The vocabulary of each value type. Those that depend on a save are in `names`.
FIXED_VOCABULARIES = {
    "": Vocabulary("number", numbers=range(-(1 << 31), 1 << 32)),
    "count": _up_to(32767),
    "year": _Years("year", numbers=range(-32768, 32768)),
    "gold": _up_to(30000),
    "bulbs": _up_to(30000),
    "shields": _up_to(999),
    "size": _up_to(tables.LARGEST_SIZE, lowest=1),
    "byte": _up_to(255),
    "role": _Roles("number", numbers=range(256)),
    "percent": _up_to(100),
    "tenths": _Tenths("number", numbers=range(11)),
    "nibble": _up_to(15),
    "rank": _up_to(7),
    "opponents": _up_to(6, lowest=1),
    "slot": _up_to(CIV_SLOTS - 1),
    "slot_or_none": _up_to(CIV_SLOTS - 1).plus({NOBODY: "none"}, "civ slot"),
    "x": _up_to(WIDTH - 1),
    "y": _up_to(HEIGHT - 1),
    "x_or_none": _up_to(WIDTH - 1).plus({tables.NO_ORDER: "none"}),
    "unit": Vocabulary("unit", numbers=range(UNIT_SLOTS)),
    "unit_or_none": Vocabulary("unit", {NONE: "none"}, range(UNIT_SLOTS)),
    "advance": _ADVANCE,
    "advance_or_none": _ADVANCE.plus({NONE: "none"}),
    "prerequisite": _ADVANCE.plus({NONE: "none", 127: "never"}),
    "building": Vocabulary("building", tables.BUILDINGS),
    "wonder": Vocabulary("wonder", tables.WONDERS),
    "terrain": Vocabulary("terrain", tables.TERRAIN),
    "difficulty": Vocabulary("difficulty", Difficulty.titles()),
    "government": Vocabulary("government", Government.titles()),
    "domain": _listed("domain", (domain.title.lower() for domain in Domain)),
    "minimap": _listed("minimap value", ("unseen", "sea", "land")),
    "specialist": _listed("specialist", (each.title.lower() for each in Specialist)),
    # The work bits start at bit 1 of a unit's status.
    "work": Vocabulary("work", {bits >> 1: name for bits, name in _WORK.items()}),
    "event": Vocabulary("event", {int(kind): kind.name.lower() for kind in Kind}),
    "tribe": Vocabulary(
        "tribe", {NONE: "none", **{key: tribe.name for key, tribe in tables.TRIBES.items()}}
    ),
}
