"""What a map of the world shows, whichever way it is drawn."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, get_args

from civformats.sve import HEIGHT, WIDTH
from civtools.common.naming import as_integer, unknown_name
from civtools.common.results import as_text
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import CITY_AREA, Position, Where, column_span, everywhere
from civtools.model.ids import Terrain
from civtools.model.lookup import civ_or_city
from civtools.model.names import Named
from civtools.model.save import City, Save, Unit
from civtools.rules.survey import LOWEST_SCORE

Layer = Literal["terrain", "owners", "continents", "explored", "sites"]

_ELBOW_ROOM = 8
UNSEEN = "-"
# All are punctuation, which leaves the letters to cities.
TERRAIN_SIGNS = dict(zip(tables.TERRAIN, " &%,'~.#^/:=", strict=True))


def lay_out(
    save: Save,
    layer: Layer = "terrain",
    *,
    civ: str | None = None,
    center: Where | None = None,
) -> Scene:
    """Lay out one layer of the world, with a civ, a city or a tile in the middle."""
    if layer not in get_args(Layer):
        raise unknown_name("layer", str(layer), get_args(Layer))
    subject = str(Position.of(center)) if isinstance(center, tuple) else center or civ
    return Scene(save, layer, civ or "human", left_edge_for(save, subject) if subject else None)


class Scene:
    """One layer of a save's world, cut open at the column `left`."""

    def __init__(
        self, save: Save, layer: Layer = "terrain", civ: Named = "human", left: int | None = None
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
        self.letters = {civ.slot: civ.letter for civ in save.civs}
        self.numbers = self._numbers()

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

    def _numbers(self) -> dict[Position, int]:
        """What the layer says of each land tile: its owner, continent or site score."""
        numbers: Iterable[tuple[Position, int]] = ()
        if self.layer == "owners":
            numbers = territories((city.position, city.owner) for city in self.cities).items()
        elif self.is_numbered:
            layer = self.save.tiles.layer("site_score" if self.layer == "sites" else "continent")
            numbers = zip(everywhere(), layer, strict=True)
        return {
            place: number
            for place, number in numbers
            if self.is_land(place) and (self.layer != "sites" or number >= LOWEST_SCORE)
        }

    def _ground_sign(self, place: Position) -> str:
        if not self.shows(place):
            return UNSEEN
        if (number := self.numbers.get(place)) is not None:
            return f"{number:X}"[-1] if self.is_numbered or self.save.civs.get(number) else "?"
        if self.layer not in ("terrain", "explored") and self.is_land(place):
            return "."
        return TERRAIN_SIGNS.get(self.terrain[place], "?")

    @cached_property
    def rows(self) -> list[str]:
        """The world as text, one character a tile."""
        signs = {place: self._ground_sign(place) for place in self.terrain}
        for city in self.cities:
            # Letters would pass for hex digits on a numbered map.
            signs[city.position] = "*@"[city.has_palace] if self.is_numbered else self.letter(city)
        columns = [(self.left + column) % WIDTH for column in range(WIDTH)]
        return ["".join(signs[Position(x, y)] for x in columns) for y in range(HEIGHT)]

    def to_json(self) -> dict[str, Any]:
        return {"layer": self.layer, "left": self.left, "rows": self.rows}

    def __str__(self) -> str:
        return as_text(self.title, *self.rows)


def territories(cities: Iterable[tuple[Position, int]]) -> dict[Position, int]:
    """Map each tile that a city can work to the owner of the nearest, given places and owners."""
    claims = sorted(
        (centre.distance(place), place, owner)
        for centre, owner in cities
        for place in centre.around(CITY_AREA)
    )
    return {place: owner for _, place, owner in reversed(claims)}


def left_edge_around(positions: Iterable[Position]) -> int:
    first, width = column_span(positions)
    return (first - (WIDTH - width) // 2) % WIDTH


def left_edge_for(save: Save, subject: str) -> int:
    """Find where the map starts so that a tile, civ or city is in its middle."""
    if "," in subject:
        return left_edge_around([Position.parse(subject)])
    found = civ_or_city(save, subject) if as_integer(subject) is None else save.civs[subject]
    records: Iterable[City | Unit] = (
        [found] if isinstance(found, City) else found.cities or found.units
    )
    return left_edge_around(record.position for record in records)
