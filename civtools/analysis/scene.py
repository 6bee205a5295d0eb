"""What a map of the world shows, whichever way it is drawn."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, get_args

from civformats.sve import HEIGHT, WIDTH
from civtools.common.name_match import as_integer, unknown_name
from civtools.common.results import as_text
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import CITY_AREA, Position, Where, all_positions, column_span
from civtools.model.ids import Terrain
from civtools.model.lookup import civ_or_city
from civtools.model.names import Named
from civtools.model.save import City, Civ, Unit
from civtools.rules.survey import LOWEST_SCORE
from civtools.save import Save, SaveLike, opened

Layer = Literal["terrain", "owners", "continents", "explored", "sites"]

# What it costs to cut the map at a column, where a tile of land costs 1: the column lies within a
# civ's cities, or near a city, for each step that it is nearer than the margin.
_COST_WITHIN_CIV = 200
_COST_NEAR_CITY = 10
_CITY_MARGIN = 8

_OCEAN = int(Terrain.OCEAN)

UNSEEN = "-"
# All are punctuation, which leaves the letters to cities.
TERRAIN_SIGNS = dict(zip(tables.TERRAIN, " &%,'~.#^/:=", strict=True))

_LAYER_TITLES = {
    "owners": "the land of each civ's cities",
    "continents": "continent numbers",
    "sites": "the AI's scores for city sites, 8 to 15",
}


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
    if isinstance(center, tuple):
        center = str(Position.of(center))
    middle = center or civ
    left = left_edge_for(save, middle) if middle else None
    return Scene(save, layer, civ or "human", left)


class Scene:
    """One layer of a save's world, cut open at the column `left`."""

    def __init__(
        self, save: Save, layer: Layer = "terrain", civ: Named = "human", left: int | None = None
    ) -> None:
        self.save = save
        self.layer = layer
        self.is_numbered = layer in ("continents", "sites")
        self.terrain = self._stored_layer("terrain")
        self.viewer: Civ | None = None
        self.hidden: set[Position] = set()
        if layer == "explored":
            self.viewer = save.civs[civ]
            slot = self.viewer.slot
            self.hidden = {tile.position for tile in save.tiles if slot not in tile.explored}
        self.cities = [city for city in save.cities if self.shows(city.position)]
        self.units = [unit for unit in save.units if self._sees(unit)]
        if left is None:
            left = self._best_left()
        self.left = left
        self.letters = {civ.slot: civ.letter for civ in save.civs}
        self.numbers = self._numbers()

    def shows(self, position: Position) -> bool:
        """Tell whether a tile is on the map, and not hidden as unexplored."""
        return position.on_map and position not in self.hidden

    def _sees(self, unit: Unit) -> bool:
        if self.viewer and unit.civ is not self.viewer and self.viewer.slot not in unit.seen_by:
            return False
        return self.shows(unit.position)

    def is_land(self, position: Position) -> bool:
        """Tell whether a tile is land. What lies off the map is not."""
        return self.terrain.get(position, _OCEAN) != _OCEAN

    def column(self, x: int) -> int:
        """Tell how far from the left edge an x of the world is drawn."""
        return (x - self.left) % WIDTH

    def _best_left(self) -> int:
        """Cut the world where that parts the fewest cities from their own, and the least land."""
        if self.viewer and self.viewer.cities:
            return left_edge_around(city.position for city in self.viewer.cities)
        costs = self._column_costs()

        def cost_then_distance_from_zero(x: int) -> tuple[int, int]:
            return costs[x - 1] + costs[x], min(x, WIDTH - x)

        return min(range(WIDTH), key=cost_then_distance_from_zero)

    def _column_costs(self) -> list[int]:
        costs = [0] * WIDTH
        for position in self.terrain:
            if self.is_land(position) and self.shows(position):
                costs[position.x] += 1
        for owner in {city.owner for city in self.cities}:
            first, width = column_span(city.position for city in self.cities if city.owner == owner)
            for x in range(first, first + width):
                costs[x % WIDTH] += _COST_WITHIN_CIV
        for city in self.cities:
            for dx in range(-_CITY_MARGIN, _CITY_MARGIN + 1):
                costs[(city.x + dx) % WIDTH] += _COST_NEAR_CITY * (_CITY_MARGIN - abs(dx))
        return costs

    @property
    def title(self) -> str:
        """The date, and what the layer shows."""
        date = f"{year_text(self.save.game.year)}, turn {self.save.game.turn}"
        if self.viewer:
            return f"{date}: what the {self.viewer.title} have explored"
        if self.layer in _LAYER_TITLES:
            return f"{date}: {_LAYER_TITLES[self.layer]}"
        return date

    @property
    def owners(self) -> list[int]:
        """The slots of the civs that have a city or a unit in view."""
        with_cities = {city.owner for city in self.cities}
        with_units = {unit.civ.slot for unit in self.units}
        return sorted(with_cities | with_units)

    def letter(self, city: City) -> str:
        """Give the letter of a city's owner, in upper case for a capital."""
        letter = self.letters.get(city.owner, "?")
        if city.has_palace:
            return letter.upper()
        return letter

    def _numbers(self) -> dict[Position, int]:
        """Give what the layer says of each land tile: its owner, continent or site score."""
        numbers = {}
        if self.layer == "owners":
            numbers = territories((city.position, city.owner) for city in self.cities)
        elif self.layer == "continents":
            numbers = self._stored_layer("continent")
        elif self.layer == "sites":
            scores = self._stored_layer("site_score")
            numbers = {place: score for place, score in scores.items() if score >= LOWEST_SCORE}
        return {place: number for place, number in numbers.items() if self.is_land(place)}

    def _stored_layer(self, name: str) -> dict[Position, int]:
        return dict(zip(all_positions(), self.save.tiles.layer(name), strict=True))

    def _ground_sign(self, place: Position) -> str:
        if not self.shows(place):
            return UNSEEN
        if place in self.numbers:
            number = self.numbers[place]
            if self.layer == "owners" and self.save.civs.get(number) is None:
                return "?"
            return f"{number % 16:X}"
        if self.layer not in ("terrain", "explored") and self.is_land(place):
            return "."
        return TERRAIN_SIGNS.get(self.terrain[place], "?")

    def _city_sign(self, city: City) -> str:
        # Letters would pass for hex digits on a numbered map.
        if not self.is_numbered:
            return self.letter(city)
        if city.has_palace:
            return "@"
        return "*"

    @cached_property
    def rows(self) -> list[str]:
        """The world as text, one character a tile."""
        signs = {place: self._ground_sign(place) for place in self.terrain}
        for city in self.cities:
            signs[city.position] = self._city_sign(city)
        columns = [(self.left + column) % WIDTH for column in range(WIDTH)]
        rows = []
        for y in range(HEIGHT):
            rows.append("".join(signs[Position(x, y)] for x in columns))
        return rows

    def to_json(self) -> dict[str, Any]:
        """Give the layer, the left edge and the rows of text as JSON data."""
        return {"layer": self.layer, "left": self.left, "rows": self.rows}

    def __str__(self) -> str:
        return as_text(self.title, *self.rows)


def territories(cities: Iterable[tuple[Position, int]]) -> dict[Position, int]:
    """Map each tile that a city can work to the owner of the nearest, given places and owners."""
    claims = []
    for centre, owner in cities:
        for place in centre.around(CITY_AREA):
            claims.append((centre.distance(place), place, owner))
    # The farthest come first, so that nearer ones overwrite them.
    claims.sort(reverse=True)
    return {place: owner for _distance, place, owner in claims}


def left_edge_around(positions: Iterable[Position]) -> int:
    """Find where the map starts so that some tiles are in its middle."""
    first, width = column_span(positions)
    return (first - (WIDTH - width) // 2) % WIDTH


def left_edge_for(save: Save, subject: str) -> int:
    """Find where the map starts so that a tile, civ or city is in its middle."""
    if "," in subject:
        return left_edge_around([Position.parse(subject)])
    found = _find_subject(save, subject)
    if isinstance(found, City):
        return left_edge_around([found.position])
    if found.cities:
        return left_edge_around(city.position for city in found.cities)
    return left_edge_around(unit.position for unit in found.units)


def _find_subject(save: Save, name: str) -> Civ | City:
    """Find a civ or a city by its name. A number is a civ's slot."""
    if as_integer(name) is not None:
        return save.civs[name]
    return civ_or_city(save, name)


def map(
    save: SaveLike,
    layer: Layer = "terrain",
    *,
    civ: str | None = None,
    center: Where | None = None,
) -> Scene:
    """Lay out the world. `civ` is whose exploring to show; `center` is a civ, a city or a tile."""
    with opened(save) as own:
        return lay_out(own, layer, civ=civ, center=center)
