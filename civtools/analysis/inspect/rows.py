"""The rows that the library and JSON return. Each field is a column of `tables.py`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.common.results import fields_of
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.save import Save


class GameRow(NamedTuple):
    """The facts of the game as a whole."""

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
    """One civ that is in play."""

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
    """One city.

    `disorder` is the stored flag. The fields after it are calculated, and are None if the city is
    damaged or the MAP is missing. `tiles_to_capital` is None only if its owner has no capital.
    """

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
    food_surplus: int | None = None
    shield_surplus: int | None = None
    trade: int | None = None
    turns_to_grow: int | None = None
    turns_to_finish: int | None = None
    disorder_due: bool | None = None
    tiles_to_capital: int | None = None


class UnitRow(NamedTuple):
    """One unit. A defender that is packed into its city's record has no `slot`.

    `turns_left` is for Settlers at work, and counts the coming turn as 1. `bribe_price` is None
    for the player's units, and for those in a stack or a city.
    """

    civ: str
    civ_slot: int
    slot: int | None
    type: str
    position: Position
    home: str
    status: list[str]
    path: str
    turns_left: int | None = None
    bribe_price: int | None = None


class RelationRow(NamedTuple):
    """One civ's relation to another. `their_state` is the other's `state`, which can differ."""

    civ: str
    civ_slot: int
    toward: str
    toward_slot: int
    state: str
    vendetta: bool
    embassy: bool
    their_state: str


class AdvancesRow(NamedTuple):
    """The advances that one civ knows."""

    civ: str
    civ_slot: int
    advances: list[str]


class WonderRow(NamedTuple):
    """One wonder that was built. It has no `owner` if its city was destroyed."""

    wonder: str
    city: str
    owner: str | None


class EconomyRow(NamedTuple):
    """A civ's rates in tenths, and the totals of its cities per turn."""

    civ: str
    civ_slot: int
    treasury: int
    tax_rate: int
    luxury_rate: int
    science_rate: int
    food_surplus: int | None = None
    shield_surplus: int | None = None
    trade: int | None = None
    corruption: int | None = None
    gold: int | None = None
    upkeep: int | None = None
    bulbs: int | None = None
    disorder: int | None = None


class SpaceshipRow(NamedTuple):
    """One civ's spaceship. The years are None until it is launched. `population` is in 10,000s."""

    civ: str
    civ_slot: int
    launched: bool
    structurals: int
    components: int
    modules: int
    launch_year: int | None
    arrival_year: int | None
    population: int
    flight_years: int
    success: int


class UnitTypeRow(NamedTuple):
    """One unit type. `modified` has the columns that differ from the standard game."""

    slot: int
    name: str
    attack: int
    defense: int
    moves: int
    cost: int
    domain: str
    capacity: int
    fuel: int
    sight: int
    role: str
    requires: str
    obsoleted_by: str
    modified: list[str]


def rows_json(rows: Iterable[Any]) -> list[dict[str, Any]]:
    """Return rows as JSON data, with each position as the text `x,y`."""
    table = []
    for row in rows:
        fields = fields_of(row)
        if "position" in fields:
            fields["position"] = str(row.position)
        table.append(fields)
    return table


def game_row(save: Save) -> GameRow:
    """Return the facts of the game as a whole."""
    game = save.game
    return GameRow(
        date=year_text(game.year),
        year=game.year,
        turn=game.turn,
        difficulty=Names(save)["difficulty"].names.get(game.difficulty) or f"{game.difficulty}?",
        human=save.civs.title_of(game.human),
        human_slot=game.human,
        edition=game.edition,
        has_map=game.has_map,
        map_is_damaged=save.damaged_map is not None,
    )
