"""A new game, and how each of its civs starts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.sites import bare_yields, land_around
from civtools.common.results import to_jsonable
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Civ
from civtools.output.result import Result
from civtools.save import Save


class Start(NamedTuple):
    """A civ's starting tile, Settlers and advances."""

    slot: int
    tribe: str
    x: int
    y: int
    settlers: int
    advances: list[str]


class Surroundings(NamedTuple):
    """The quality of a start.

    `land` is the size of its continent. The yields are the totals of a city's 21 tiles there,
    without improvements. `rival_by_land` is whether the nearest rival is on the same continent.
    """

    slot: int
    land: int
    food: int
    shields: int
    trade: int
    nearest_rival: str | None
    rival_distance: int | None
    rival_by_land: bool


@dataclass(frozen=True)
class Started(Result):
    """The result of `new`: the game, as `after`, with its starts and remarks for the user."""

    after: Save
    remarks: list[str]
    starts: list[Start]
    surroundings: list[Surroundings]

    @property
    def save(self) -> Save:
        """The same as `after`."""
        return self.after

    def to_json(self) -> dict[str, Any]:
        """Return what `inspect` does for the game, with its seed, its starts and the notes."""
        return {
            **Inspection(self.after).to_json(),
            "seed": self.after.game.map_seed,
            "starts": to_jsonable(self.starts),
            "surroundings": to_jsonable(self.surroundings),
            "notes": self.remarks,
        }


def describe_new_game(save: Save, remarks: list[str]) -> Started:
    """Return the result for a game in which nobody has moved yet."""
    places = {civ: civ.units[0].position for civ in save.civs.nations if civ.active}
    starts = [_start(civ, place) for civ, place in places.items()]
    surroundings = [_surroundings(civ, places) for civ in places]
    return Started(save, remarks, starts, surroundings)


def _start(civ: Civ, place: Position) -> Start:
    advances = [tables.ADVANCES[advance] for advance in civ.advances]
    return Start(civ.slot, civ.title, place.x, place.y, len(civ.units), advances)


def _surroundings(civ: Civ, places: dict[Civ, Position]) -> Surroundings:
    save = civ.save
    place = places[civ]
    land = land_around(save, place)
    alone = Surroundings(civ.slot, len(land), *bare_yields(save, place), None, None, False)
    rivals = [other for other in places if other is not civ]
    if not rivals:
        return alone
    nearest = min(rivals, key=lambda other: place.distance(places[other]))
    return alone._replace(
        nearest_rival=nearest.title,
        rival_distance=place.distance(places[nearest]),
        rival_by_land=places[nearest] in land,
    )
