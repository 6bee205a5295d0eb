"""The sections of `inspect`, and the row of each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from civtools.common.results import fields_of
from civtools.model.geometry import Position

Section = Literal["civs", "cities", "units", "diplomacy", "advances", "wonders"]
SECTIONS: tuple[Section, ...] = get_args(Section)


class GameRow(NamedTuple):
    date: str
    year: int
    turn: int
    difficulty: str
    human: str
    human_slot: int
    edition: str
    has_map: bool
    map_is_damaged: bool


class CivRow(NamedTuple):
    slot: int
    name: str
    leader: str
    color: str
    human: bool
    rank: int
    cities: int
    population: int
    units: int
    advances: int
    treasury: int
    government: str
    capital: str
    start_x: int
    vendettas: list[str]


class CityRow(NamedTuple):
    slot: int
    name: str
    owner: str
    owner_slot: int
    position: Position
    size: int
    capital: bool
    production: str
    buildings: list[str]
    disorder: bool


class UnitRow(NamedTuple):
    civ: str
    civ_slot: int
    slot: int
    type: str
    position: Position
    home: str
    status: list[str]


class RelationRow(NamedTuple):
    civ: str
    civ_slot: int
    toward: str
    toward_slot: int
    state: str
    vendetta: bool
    embassy: bool


class AdvancesRow(NamedTuple):
    civ: str
    civ_slot: int
    advances: list[str]


class WonderRow(NamedTuple):
    wonder: str
    city: str
    owner: str | None


ROW_TYPES: dict[Section, type[Any]] = {
    "civs": CivRow,
    "cities": CityRow,
    "units": UnitRow,
    "diplomacy": RelationRow,
    "advances": AdvancesRow,
    "wonders": WonderRow,
}


def rows_json(rows: Iterable[Any]) -> list[dict[str, Any]]:
    """Turn a table into JSON data, with each position as paths write it."""
    return [
        fields_of(row) | ({"position": str(row.position)} if "position" in row._fields else {})
        for row in rows
    ]
