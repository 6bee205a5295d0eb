"""Words for numbers: what a field's values are called, and which of them the game can take."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from civformats.history import NOBODY, Kind
from civformats.sve import CIV_SLOTS, HEIGHT, UNIT_SLOTS, WIDTH
from civtools.common.errors import UnknownNameError
from civtools.model import tables
from civtools.model.ids import Difficulty, Government
from civtools.model.tables import NONE

if TYPE_CHECKING:
    from civtools.model.save import Save

_NOISE = re.compile(r"[\W_]+")
_INTEGER = re.compile(r"[+-]?(?:(0[xX][0-9a-fA-F]{1,30})|[0-9]{1,30})")
_UNKNOWN_BIT = re.compile(r"bit[0-9]+")
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_]+")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Case, spaces and punctuation do not tell names apart."""
    return _NOISE.sub("", unicodedata.normalize("NFC", name)).casefold()


def as_integer(word: str) -> int | None:
    match = _INTEGER.fullmatch(word.strip())
    return int(match[0], 16 if match[1] else 10) if match else None


def unknown_name(noun: str, word: str, choices: Iterable[str]) -> UnknownNameError:
    from difflib import get_close_matches

    by_fold = {fold(choice): choice for choice in choices}
    close = get_close_matches(fold(word[:80]), by_fold, n=3, cutoff=0.5)
    hint = ""
    if close:
        hint = f"; did you mean {' or '.join(by_fold[key] for key in close)}?"
    elif by_fold:
        some = list(by_fold.values())
        hint = f"; choose from {', '.join(some[:12])}{', ...' if len(some) > 12 else ''}"
    return UnknownNameError(f"there is no {noun} {word[:80]!r}{hint}")


class Vocabulary:
    """The named values of one meaning. `numbers` are legal values without a name."""

    def __init__(
        self,
        noun: str,
        names: Mapping[int, str] | None = None,
        numbers: range = range(0),
        aliases: Sequence[tuple[int, str]] = (),
    ) -> None:
        self.noun = noun
        self.names = names or {}
        self.numbers = numbers
        self.aliases = aliases

    def plus(self, names: Mapping[int, str], noun: str = "") -> Vocabulary:
        return Vocabulary(noun or self.noun, {**self.names, **names}, self.numbers, self.aliases)

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        by_word: dict[str, set[int]] = {}
        for number, name in (*self.names.items(), *self.aliases):
            if fold(name):
                by_word.setdefault(fold(name), set()).add(number)
        return by_word

    def find(self, word: str) -> int:
        if (number := as_integer(word)) is not None:
            return number
        matches = sorted(self._by_word.get(fold(word), ()))
        if len(matches) > 1:
            numbers = " or ".join(map(str, matches))
            raise UnknownNameError(f"{word!r} fits more than one {self.noun}: say {numbers}")
        if matches:
            return matches[0]
        if not self.names:
            raise UnknownNameError(f"{word[:80]!r} is not a whole number")
        raise unknown_name(self.noun, word, self.names.values())

    def word(self, number: int) -> str | int:
        """The name, but only if `find` would bring it back to this number."""
        name = self.names.get(number)
        if name is None:
            return number
        unique = self._by_word.get(fold(name)) == {number} and as_integer(name) is None
        return name if unique and not _UNKNOWN_BIT.fullmatch(fold(name)) else number

    def label(self, number: int) -> str:
        """The same as a step of a path, which needs no quoting in any shell."""
        word = self.word(number)
        if isinstance(word, int):
            return str(number)
        label = word.replace(".", "").replace("'", "").replace(" ", "_")
        return label if _PLAIN_WORD.fullmatch(label) and as_integer(label) is None else str(number)

    def allows(self, number: int) -> bool:
        return number in self.names or number in self.numbers

    def describe(self) -> str:
        choices = [f"{self.numbers[0]}..{self.numbers[-1]}"] if self.numbers else []
        named = [name for number, name in self.names.items() if number not in self.numbers]
        return ", ".join([*choices, *named[:12], *(["..."] if len(named) > 12 else [])])


def _listed(noun: str, names: Iterable[str]) -> Vocabulary:
    return Vocabulary(noun, dict(enumerate(names)))


def _up_to(highest: int, lowest: int = 0) -> Vocabulary:
    return Vocabulary("number", numbers=range(lowest, highest + 1))


_ADVANCE = Vocabulary("advance", tables.ADVANCES)
_WORK = {
    0x00: "none",
    0x02: "road",
    0x40: "irrigate",
    0x80: "mine",
    0xC0: "fortress",
    0x82: "clean",
}

_FIXED = {
    "": Vocabulary("number", numbers=range(-(1 << 31), 1 << 32)),
    "count": _up_to(32767),
    "gold": _up_to(30000),
    "size": _up_to(127, lowest=1),
    "percent": _up_to(100),
    "tenths": _up_to(10),
    "nibble": _up_to(15),
    "rank": _up_to(7),
    "opponents": _up_to(6, lowest=1),
    "slot": _up_to(CIV_SLOTS - 1),
    "slot_or_none": _up_to(CIV_SLOTS - 1).plus({NOBODY: "none"}),
    "x": _up_to(WIDTH - 1),
    "y": _up_to(HEIGHT - 1),
    "x_or_none": _up_to(WIDTH - 1).plus({tables.NO_ORDER: "none"}),
    "unit": _up_to(UNIT_SLOTS - 1),
    "unit_or_none": _up_to(UNIT_SLOTS - 1).plus({NONE: "none"}),
    "advance": _ADVANCE,
    "advance_or_none": _ADVANCE.plus({NONE: "none"}),
    "prerequisite": _ADVANCE.plus({NONE: "none", 127: "never"}),
    "building": Vocabulary("building", tables.BUILDINGS),
    "wonder": Vocabulary("wonder", tables.WONDERS),
    "terrain": Vocabulary("terrain", tables.TERRAIN),
    "difficulty": Vocabulary("difficulty", Difficulty.titles()),
    "government": Vocabulary("government", Government.titles()),
    "domain": _listed("domain", ("land", "air", "sea")),
    "minimap": _listed("minimap value", ("unseen", "sea", "land")),
    "specialist": _listed("specialist", ("none", "taxman", "scientist", "entertainer")),
    # The work bits start at bit 1 of a unit's status.
    "work": Vocabulary("work", {bits >> 1: name for bits, name in _WORK.items()}),
    "event": Vocabulary("event", {int(kind): kind.name.lower() for kind in Kind}),
    "tribe": Vocabulary(
        "tribe", {NONE: "none", **{key: tribe.name for key, tribe in tables.TRIBES.items()}}
    ),
}


def _cities(names: Names) -> Vocabulary:
    return Vocabulary("city", {city.slot: city.name for city in names.save.cities})


def _unit_types(names: Names) -> Vocabulary:
    return _listed("unit type", (row.name for row in names.save.unit_types))


def _civs(names: Names) -> Vocabulary:
    save = names.save
    aliases = [(civ.slot, alias) for civ in save.civs for alias in (civ.adjective, civ.color)]
    aliases += [(save.game.human, "human"), (tables.COLORS.index("gray"), "grey")]
    return Vocabulary("civ", {civ.slot: civ.name for civ in save.civs}, aliases=aliases)


def _productions(names: Names) -> Vocabulary:
    buildings = {-key: name for key, name in tables.BUILDINGS.items()}
    wonders = {-len(buildings) - key: name for key, name in tables.WONDERS.items()}
    return names["unit_type"].plus(buildings | wonders, "unit, building or wonder")


def _garrisons(names: Names) -> Vocabulary:
    types = names["unit_type"]
    veterans = {
        key | tables.GARRISON_VETERAN: f"veteran {name}" for key, name in types.names.items()
    }
    return types.plus({tables.NO_GARRISON: "none", **veterans})


def _civs_or_nobody(names: Names) -> Vocabulary:
    return names["civ"].plus({tables.BARBARIANS: "nobody"})


_FROM_SAVE: dict[str, Callable[[Names], Vocabulary]] = {
    "civ": _civs,
    "city": _cities,
    "unit_type": _unit_types,
    "civ_or_nobody": _civs_or_nobody,
    "city_or_none": lambda names: names["city"].plus({NONE: "none"}),
    "unit_type_or_none": lambda names: names["unit_type"].plus({NONE: "none"}),
    "wonder_site": lambda names: names["city"].plus(
        {NONE: "not built", tables.WONDER_DESTROYED: "destroyed"}
    ),
    "source": lambda names: names["civ"].plus(
        {
            tables.BARBARIANS: "itself",
            tables.FROM_LIBRARY: "Great Library",
            tables.NO_SOURCE: "none",
        }
    ),
    "production": _productions,
    "garrison": _garrisons,
}


class Names:
    """The vocabularies of one save, each read once. Make a new one after names have changed."""

    def __init__(self, save: Save, given: Mapping[str, Vocabulary] | None = None) -> None:
        self.save: Save = save
        self._known = {**_FIXED, **(given or {})}

    def __getitem__(self, meaning: str) -> Vocabulary:
        if meaning not in self._known:
            self._known[meaning] = _FROM_SAVE[meaning](self)
        return self._known[meaning]
