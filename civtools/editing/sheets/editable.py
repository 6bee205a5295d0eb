"""Which columns of each table can be set, and the edits that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from civtools.analysis.inspect.names import Section
from civtools.common.errors import CivError
from civtools.common.naming import as_flag, normalize_name
from civtools.model.vocabulary import Vocabulary

# A line of a table, as its cells by their columns.
Row = dict[str, str]
# A path, and the value for it.
Assignment = tuple[str, Any]

_UNIT_FLAGS = ("veteran", "fortified", "sentry")
_YIELDS = ("food_surplus", "shield_surplus", "trade")
_NO_CONTACT, _WAR, _PEACE = range(3)
_RELATION_STATES = Vocabulary("state", {_NO_CONTACT: "no contact", _WAR: "war", _PEACE: "peace"})


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]


def _civ_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    civ = f"civs.{old['slot']}"
    cell = new[column]
    if column == "vendettas":
        yield f"{civ}.diplomacy.*.vendetta", False
        for other in _items(cell):
            yield f"{civ}.diplomacy.{normalize_name(other)}.vendetta", True
    elif column == "human":
        if as_flag(cell):
            yield "game.human", old["slot"]
    elif column == "capital":
        yield f"{civ}.cities.{normalize_name(cell)}.buildings.Palace", True
    else:
        yield f"{civ}.{column}", cell


def _city_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    city = f"cities.{old['slot']}"
    cell = new[column]
    if column in ("x", "y"):
        yield f"{city}.position", f"{new['x']},{new['y']}"
    elif column == "buildings":
        # Only what differs, as the column `capital` and a new owner also move the Palace.
        before = {normalize_name(building) for building in _items(old[column])}
        after = {normalize_name(building) for building in _items(cell)}
        for building in sorted(before ^ after):
            yield f"{city}.buildings.{building}", building in after
    elif column == "capital":
        yield f"{city}.buildings.Palace", cell
    else:
        yield f"{city}.{column}", cell


def _unit_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    unit = old["path"]
    status = [normalize_name(word) for word in _items(new["status"])]
    is_packed = not old["slot"]
    if is_packed:
        yield unit, _packed_defender(new["type"], status, column)
    elif column == "status":
        for flag in _UNIT_FLAGS:
            yield f"{unit}.{flag}", flag in status
        work = ",".join(word for word in status if word not in _UNIT_FLAGS)
        yield f"{unit}.work", work or "none"
    else:
        yield f"{unit}.{column}", new[column]


def _packed_defender(unit_type: str, status: list[str], changed_column: str) -> str:
    """Write a packed defender as a city's `garrison` takes it, such as `veteran Phalanx`."""
    has_other_status = any(word not in ("veteran", "packed") for word in status)
    if changed_column not in ("type", "status") or has_other_status:
        raise CivError("a packed defender has only a type, and can be a veteran", "bad-value")
    if "veteran" in status and normalize_name(unit_type) != "none":
        return f"veteran {unit_type}"
    return unit_type


def _diplomacy_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    relation = f"civs.{old['civ_slot']}.diplomacy.{old['toward_slot']}"
    if column == "state":
        state = _RELATION_STATES.find(new[column])
        yield f"{relation}.contact", state > _NO_CONTACT
        yield f"{relation}.peace", state > _WAR
    else:
        yield f"{relation}.{column}", new[column]


def _advances_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"civs.{old['civ_slot']}.advances", _items(new[column])


def _wonder_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"wonders.{normalize_name(old['wonder'])}", new[column]


def _economy_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"civs.{old['civ_slot']}.{column}", new[column]


def _spaceship_edits(old: Row, new: Row, column: str) -> Iterator[Assignment]:
    yield f"civs.{old['civ_slot']}.spaceship_arrival", new[column]


class EditableTable(NamedTuple):
    """A section of `inspect` as it can come back from a spreadsheet.

    `keys` are the sets of columns that tell which row is meant, best first. `edits` is given the
    row as the save has it, the row as it came back, and one of the `settable` columns that differs.
    The `derived` columns follow from the settable ones, so an edit puts them out of date.
    """

    section: Section
    keys: list[tuple[str, ...]]
    settable: list[str]
    edits: Callable[[Row, Row, str], Iterator[Assignment]]
    derived: tuple[str, ...] = ()


EDITABLE_TABLES = (
    EditableTable(
        section="civs",
        keys=[("slot",), ("name",)],
        settable=[
            "name",
            "leader",
            "human",
            "rank",
            "treasury",
            "government",
            "capital",
            "start_x",
            "vendettas",
        ],
        edits=_civ_edits,
    ),
    EditableTable(
        section="cities",
        keys=[("slot",), ("name",)],
        settable=[
            "name",
            "owner",
            "x",
            "y",
            "size",
            "capital",
            "production",
            "buildings",
            "disorder",
        ],
        edits=_city_edits,
        derived=(*_YIELDS, "turns_to_grow", "turns_to_finish", "disorder_due"),
    ),
    EditableTable(
        section="units",
        keys=[("path",), ("civ_slot", "slot"), ("civ", "slot")],
        settable=["type", "x", "y", "home", "status"],
        edits=_unit_edits,
        derived=("turns_left",),
    ),
    EditableTable(
        section="diplomacy",
        keys=[("civ_slot", "toward_slot"), ("civ", "toward")],
        settable=["state", "vendetta", "embassy"],
        edits=_diplomacy_edits,
    ),
    EditableTable(
        section="advances",
        keys=[("civ_slot",), ("civ",)],
        settable=["advances"],
        edits=_advances_edits,
    ),
    EditableTable(
        section="economy",
        keys=[("civ_slot",), ("civ",)],
        settable=["treasury", "tax_rate", "luxury_rate", "science_rate"],
        edits=_economy_edits,
        derived=(*_YIELDS, "corruption", "gold", "upkeep", "bulbs", "disorder"),
    ),
    EditableTable(
        section="spaceships",
        keys=[("civ_slot",), ("civ",)],
        settable=["arrival_year"],
        edits=_spaceship_edits,
    ),
    EditableTable(
        section="wonders",
        keys=[("wonder",)],
        settable=["city"],
        edits=_wonder_edits,
        derived=("owner",),
    ),
)
