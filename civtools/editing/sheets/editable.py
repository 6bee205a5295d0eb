"""Which columns of each table can be set, and the edits that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from civtools.analysis.inspect.rows import Section
from civtools.common.errors import CivError
from civtools.common.naming import as_flag, fold
from civtools.model.vocabulary import Vocabulary

Row = dict[str, str]
Assignment = tuple[str, Any]

_UNIT_FLAGS = ("veteran", "fortified", "sentry")


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]


def _civ_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    civ, cell = f"civs.{old['slot']}", new[column]
    if column == "vendettas":
        yield f"{civ}.diplomacy.*.vendetta", False
        yield from ((f"{civ}.diplomacy.{fold(other)}.vendetta", True) for other in _items(cell))
    elif column == "human":
        yield from [("game.human", old["slot"])] if as_flag(cell) else []
    elif column == "capital":
        yield f"{civ}.cities.{fold(cell)}.buildings.Palace", True
    else:
        yield f"{civ}.{column}", cell


def _city_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    city, cell = f"cities.{old['slot']}", new[column]
    if column in ("x", "y"):
        yield f"{city}.position", f"{new['x']},{new['y']}"
    elif column == "buildings":
        # Only what differs, as the column `capital` and a new owner also move the Palace.
        had, has = ({fold(each): each for each in _items(text)} for text in (old[column], cell))
        yield from (
            (f"{city}.buildings.{key}", key in has) for key in sorted(had.keys() ^ has.keys())
        )
    else:
        yield f"{city}.{'buildings.Palace' if column == 'capital' else column}", cell


def _unit_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    unit, words = old["path"], list(map(fold, _items(new["status"])))
    if not old["slot"]:
        if column not in ("type", "status") or {*words} - {"veteran", "packed"}:
            raise CivError("a packed defender has only a type, and can be a veteran", "bad-value")
        is_veteran = "veteran" in words and fold(new["type"]) != "none"
        yield unit, "veteran " * is_veteran + new["type"]
    elif column == "status":
        yield from ((f"{unit}.{flag}", flag in words) for flag in _UNIT_FLAGS)
        yield f"{unit}.work", ",".join(word for word in words if word not in _UNIT_FLAGS) or "none"
    else:
        yield f"{unit}.{column}", new[column]


def _diplomacy_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    relation, cell = f"civs.{old['civ_slot']}.diplomacy.{old['toward_slot']}", new[column]
    if column != "state":
        yield f"{relation}.{column}", cell
        return
    state = Vocabulary("state", {0: "no contact", 1: "war", 2: "peace"}).find(cell)
    yield f"{relation}.contact", state > 0
    yield f"{relation}.peace", state > 1


def _advances_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"civs.{old['civ_slot']}.advances", _items(new[column])


def _wonder_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"wonders.{fold(old['wonder'])}", new[column]


def _own_field_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    field = "spaceship_arrival" if column == "arrival_year" else column
    yield f"civs.{old['civ_slot']}.{field}", new[column]


class Editable(NamedTuple):
    section: Section
    # The sets of columns that tell which row is meant, best first.
    keys: tuple[tuple[str, ...], ...]
    editable: str
    edits: Callable[[Row, Row, str], Iterator[Assignment]]


_BY_SLOT = (("slot",), ("name",))
_BY_CIV = (("civ_slot",), ("civ",))
EDITABLES = (
    Editable(
        "civs",
        _BY_SLOT,
        "name leader human rank treasury government capital start_x vendettas",
        _civ_edits,
    ),
    Editable(
        "cities", _BY_SLOT, "name owner x y size capital production buildings disorder", _city_edits
    ),
    Editable(
        "units",
        (("path",), ("civ_slot", "slot"), ("civ", "slot")),
        "type x y home status",
        _unit_edits,
    ),
    Editable(
        "diplomacy",
        (("civ_slot", "toward_slot"), ("civ", "toward")),
        "state vendetta embassy",
        _diplomacy_edits,
    ),
    Editable("advances", _BY_CIV, "advances", _advances_edits),
    Editable("economy", _BY_CIV, "treasury tax_rate luxury_rate science_rate", _own_field_edits),
    Editable("spaceships", _BY_CIV, "arrival_year", _own_field_edits),
    Editable("wonders", (("wonder",),), "city", _wonder_edits),
)
