"""A new game, and how each of its civs starts."""

from typing import Any, NamedTuple

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.sites import bare_yields, land_around
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import join_and, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Civ
from civtools.save import Save


class Start(NamedTuple):
    """Where a civ starts, and with what."""

    slot: int
    tribe: str
    x: int
    y: int
    settlers: int
    advances: list[str]


class Surroundings(NamedTuple):
    """How good a start is.

    `land` counts the tiles of its continent. The yields are those of the 21 tiles of a city there,
    before any work on them. `rival_by_land` tells whether the nearest rival is on that continent.
    """

    slot: int
    land: int
    food: int
    shields: int
    trade: int
    nearest_rival: str | None
    rival_distance: int | None
    rival_by_land: bool


class Started(NamedTuple):
    """The result of `new`: the game, as `after`, and what its maker should know."""

    after: Save
    remarks: list[str]
    starts: list[Start]
    surroundings: list[Surroundings]

    @property
    def save(self) -> Save:
        """The same as `after`."""
        return self.after

    @property
    def headline(self) -> str:
        """Who is in the game, and whom the human plays."""
        peoples = join_and(start.tribe for start in self.starts)
        return f"A new game of the {peoples}. The human plays the {self.after.human.title}."

    def to_json(self) -> dict[str, Any]:
        """Give the game as `inspect` does, with its seed, its starts and the notes."""
        return {
            **Inspection(self.after).to_json(),
            "seed": self.after.game.map_seed,
            "starts": to_jsonable(self.starts),
            "surroundings": to_jsonable(self.surroundings),
            "notes": self.remarks,
        }

    @property
    def gifts(self) -> list[str]:
        """What the game has given to make up for poor starts, in a sentence for each civ."""
        sentences = []
        for start in self.starts:
            gifts = list(start.advances)
            if start.settlers > 1:
                gifts.insert(0, "second Settlers")
            if gifts:
                sentences.append(
                    f"For their poorer start, the {start.tribe} get {join_and(gifts)}."
                )
        return sentences

    def __str__(self) -> str:
        places = [
            f"The {start.tribe} start at {start.x},{start.y}, "
            f"on {pluralize(around.land, 'tile')} of land."
            for start, around in zip(self.starts, self.surroundings, strict=True)
        ]
        return as_text(self.headline, *places, *self.gifts, *self.remarks)


def describe_new_game(save: Save, remarks: list[str]) -> Started:
    """Sum up a game in which nobody has moved yet."""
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
