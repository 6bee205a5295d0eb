"""What a map shows, whichever way it is drawn."""

from __future__ import annotations

import string
from collections.abc import Iterable
from typing import Literal, NamedTuple

from civformats.sve import WIDTH
from civtools.common.errors import UnknownNameError
from civtools.model.calendar import year_text
from civtools.model.geometry import CITY_AREA, Position, column_span, everywhere
from civtools.model.ids import Terrain
from civtools.model.save import City, Save
from civtools.render.pictures import palette
from civtools.render.pictures.palette import Color

Layer = Literal["terrain", "owners", "continents", "explored", "sites"]

_ELBOW_ROOM = 8
_LOWEST_SITE = 8
_POOR_SITE, _BEST_SITE = (70, 50, 110), (255, 235, 90)


class Tint(NamedTuple):
    color: Color
    sign: str


class Scene:
    def __init__(
        self, save: Save, layer: Layer = "terrain", civ: str = "human", left: int | None = None
    ) -> None:
        self.save, self.layer = save, layer
        self.is_numbered = layer in ("continents", "sites")
        self.terrain = dict(zip(everywhere(), save.tiles.layer("terrain"), strict=True))
        self.viewer = save.civs[civ] if layer == "explored" else None
        self.hidden = {
            tile.position
            for tile in save.tiles
            if self.viewer and self.viewer.slot not in tile.explored
        }
        self.cities = [city for city in save.cities if self.shows(city.position)]
        self.units = [unit for unit in save.units if self.shows(unit.position)]
        self.left = self._best_left() if left is None else left
        self.letters = _letters(save)
        self.tints = self._tints()

    def shows(self, position: Position) -> bool:
        return position.on_map and position not in self.hidden

    def is_land(self, position: Position) -> bool:
        return self.terrain.get(position, Terrain.OCEAN) != Terrain.OCEAN

    def column(self, x: int) -> int:
        return (x - self.left) % WIDTH

    def _best_left(self) -> int:
        """Cut the world where that parts the fewest cities from their own, and the least land."""
        if self.viewer and self.viewer.cities:
            return left_edge_around(city.position for city in self.viewer.cities)
        costs = [0] * WIDTH
        for position in self.terrain:
            costs[position.x] += self.is_land(position) and self.shows(position)
        for owner in {city.owner for city in self.cities}:
            first, width = column_span(city.position for city in self.cities if city.owner == owner)
            for x in range(first, first + width):
                costs[x % WIDTH] += 200
        for city in self.cities:
            for dx in range(-_ELBOW_ROOM, _ELBOW_ROOM + 1):
                costs[(city.x + dx) % WIDTH] += 10 * (_ELBOW_ROOM - abs(dx))
        return min(range(WIDTH), key=lambda x: (costs[x - 1] + costs[x], min(x, WIDTH - x)))

    @property
    def title(self) -> str:
        date = f"{year_text(self.save.game.year)}, turn {self.save.game.turn}"
        subjects = {
            "owners": ": the land of each civ's cities",
            "continents": ": continent numbers",
            "sites": ": the AI's scores for city sites, 8 to 15",
            "explored": f": what the {self.viewer.title if self.viewer else ''} have explored",
        }
        return date + subjects.get(self.layer, "")

    @property
    def owners(self) -> list[int]:
        return sorted({city.owner for city in self.cities} | {unit.civ.slot for unit in self.units})

    def letter(self, city: City) -> str:
        letter = self.letters.get(city.owner, "?")
        return letter.upper() if city.has_palace else letter

    def _tints(self) -> dict[Position, Tint]:
        if self.layer == "owners":
            owners = territories(self.cities).items()
            return {
                place: Tint(palette.of_civ(owner), str(owner) if self.save.civs.get(owner) else "?")
                for place, owner in owners
                if self.is_land(place)
            }
        if not self.is_numbered:
            return {}
        numbers = self.save.tiles.layer("continent" if self.layer == "continents" else "site_score")
        return {
            place: Tint(self.color_of_number(number), f"{number:X}"[-1])
            for place, number in zip(everywhere(), numbers, strict=True)
            if self.is_land(place) and (self.layer == "continents" or number >= _LOWEST_SITE)
        }

    def color_of_number(self, number: int) -> Color:
        if self.layer == "continents":
            return palette.CONTINENTS[number % len(palette.CONTINENTS)]
        return palette.mix(_POOR_SITE, _BEST_SITE, min(number - _LOWEST_SITE, 7) / 7)


def territories(cities: list[City]) -> dict[Position, int]:
    """Each tile that a city can work, with the owner of the nearest such city."""
    claims = sorted(
        (city.position.distance(place), place, city.owner)
        for city in cities
        for place in city.position.around(CITY_AREA)
    )
    return {place: owner for _, place, owner in reversed(claims)}


def _letters(save: Save) -> dict[int, str]:
    """A letter of its own for each civ: the first free one in its name."""
    letters: dict[int, str] = {}
    for civ in sorted(save.civs, key=lambda civ: (not civ.in_play, civ.is_barbarian)):
        choices = ("bx" if civ.is_barbarian else civ.name.lower()) + string.ascii_lowercase
        letters[civ.slot] = next(
            letter
            for letter in choices
            if letter in string.ascii_lowercase and letter not in letters.values()
        )
    return letters


def left_edge_around(positions: Iterable[Position]) -> int:
    first, width = column_span(positions)
    return (first - (WIDTH - width) // 2) % WIDTH


def left_edge_for(save: Save, subject: str) -> int:
    """Where the map starts so that a tile, civ or city is in its middle."""
    if "," in subject:
        return left_edge_around([Position.parse(subject)])
    try:
        civ = save.civs[subject]
    except UnknownNameError as no_civ:
        try:
            return left_edge_around([save.cities[subject].position])
        except UnknownNameError as no_city:
            raise UnknownNameError(f"{no_civ}. And {no_city}") from None
    return left_edge_around(
        [each.position for each in civ.cities] or [u.position for u in civ.units]
    )
