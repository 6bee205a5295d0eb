"""The edits for those spreadsheet cells that do not map to a single field.

Each function takes an entry, its whole row from the spreadsheet, and the key of the changed cell.
It yields paths with their new values.
"""

from collections.abc import Iterator
from typing import Any

from civtools.analysis.inspect.columns import Cells, Entry
from civtools.common.errors import CivError
from civtools.common.name_match import as_flag, normalize_name
from civtools.model import tables
from civtools.model.vocabulary import Vocabulary

Assignments = Iterator[tuple[str, Any]]

UNIT_FLAGS = ("veteran", "fortified", "sentry")
_NO_CONTACT, _WAR, _PEACE = range(3)
_RELATION_STATES = Vocabulary("state", {_NO_CONTACT: "no contact", _WAR: "war", _PEACE: "peace"})


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]


def set_vendettas(civ: Entry, cells: Cells, key: str) -> Assignments:
    """Replace a civ's vendettas with the listed ones."""
    yield f"{civ.path}.diplomacy.*.vendetta", False
    for other in _items(cells[key]):
        yield f"{civ.path}.diplomacy.{normalize_name(other)}.vendetta", True


def set_human(civ: Entry, cells: Cells, key: str) -> Assignments:
    """Make a civ the player's. A "no" needs no edit, because another row has the "yes"."""
    if as_flag(cells[key]):
        yield "game.human", str(civ.civ)


def set_capital(civ: Entry, cells: Cells, key: str) -> Assignments:
    """Move a civ's Palace to the named city."""
    yield f"{civ.path}.cities.{normalize_name(cells[key])}.buildings.Palace", True


def set_advances(civ: Entry, cells: Cells, key: str) -> Assignments:
    """Replace a civ's advances with the listed ones."""
    yield f"{civ.path}.advances", _items(cells[key])


def move_city(city: Entry, cells: Cells, key: str) -> Assignments:
    """Set both coordinates at once, since the tile halfway may not be able to hold a city."""
    yield f"{city.path}.position", f"{cells['x']},{cells['y']}"


def set_buildings(city: Entry, cells: Cells, key: str) -> Assignments:
    """Set only the buildings that differ, since `capital` and `owner` also move the Palace."""
    before = {normalize_name(tables.BUILDINGS[building]) for building in city.record.buildings}
    after = {normalize_name(building) for building in _items(cells[key])}
    for building in sorted(before ^ after):
        yield f"{city.path}.buildings.{building}", building in after


def set_unit_cell(unit: Entry, cells: Cells, key: str) -> Assignments:
    """Set a value of a unit or a packed defender."""
    status = [normalize_name(word) for word in _items(cells["status"])]
    if not unit.has_fields:
        yield unit.path, _garrison_value(cells["type"], status, key)
    elif key == "status":
        for flag in UNIT_FLAGS:
            yield f"{unit.path}.{flag}", flag in status
        work = ",".join(word for word in status if word not in UNIT_FLAGS)
        yield f"{unit.path}.work", work or "none"
    else:
        yield f"{unit.path}.{key}", cells[key]


def _garrison_value(unit_type: str, status: list[str], key: str) -> str:
    """Return a packed defender as a value of a city's `garrison`, such as `veteran Phalanx`."""
    has_other_status = any(word not in ("veteran", "packed") for word in status)
    if key not in ("type", "status") or has_other_status:
        cause = "only the type and the veteran status of a packed defender can be changed"
        raise CivError(cause, "bad-value")
    if "veteran" in status and normalize_name(unit_type) != "none":
        return f"veteran {unit_type}"
    return unit_type


def set_relation(relation: Entry, cells: Cells, key: str) -> Assignments:
    """Set two civs to "no contact", "war" or "peace"."""
    state = _RELATION_STATES.find(cells[key])
    yield f"{relation.path}.contact", state > _NO_CONTACT
    yield f"{relation.path}.peace", state > _WAR


def move_wonder(wonder: Entry, cells: Cells, key: str) -> Assignments:
    """Put a wonder in the named city."""
    yield wonder.path, cells[key]
