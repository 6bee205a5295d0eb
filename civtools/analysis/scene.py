"""The contents of a world map, and its view as text. `civtools.maps` draws it as a picture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import groupby
from typing import Any, Literal, get_args

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.palette import Color
from civtools.common.name_match import as_integer, unknown_name
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import CITY_AREA, Position, Where, all_positions, column_span
from civtools.model.ids import Terrain
from civtools.model.lookup import civ_or_city
from civtools.model.names import Named
from civtools.model.save import City, Civ, Unit
from civtools.output.document import (
    Document,
    Headline,
    Paragraph,
    Preformatted,
    Span,
    Text,
    plain_text,
)
from civtools.output.result import Result, view
from civtools.rules.survey import LOWEST_SCORE
from civtools.save import Save, SaveLike, opened

Layer = Literal["terrain", "owners", "continents", "explored", "sites"]

# The cost of putting the edge of the map at a column, in land tiles: for a column between one civ's
# cities, and for each column by which it is nearer to a city than the margin.
_COST_WITHIN_CIV = 200
_COST_NEAR_CITY = 10
_CITY_MARGIN = 8

_OCEAN = int(Terrain.OCEAN)

_UNEXPLORED_SYMBOL = "-"
# These are all punctuation, so that letters can stand for cities.
_TERRAIN_SYMBOLS = dict(zip(tables.TERRAIN, " &%,'~.#^/:=", strict=True))

_TERRAIN_LAYERS = ("terrain", "explored")

# The color of land that has no value in a layer.
_PLAIN_LAND: Color = (110, 110, 105)
_UNEXPLORED_COLORS = palette.mix(palette.UNEXPLORED, palette.PAPER, 0.12), palette.UNEXPLORED
_LEGEND_GAP = "   "

_LAYER_TITLES = {
    "owners": "each civ's territory",
    "continents": "continent numbers",
    "sites": "the AI's scores for city sites, 8 to 15",
}


def map(
    save: SaveLike,
    layer: Layer = "terrain",
    *,
    civ: str | None = None,
    center: Where | None = None,
) -> Scene:
    """Return one layer of the world map.

    civ: the civ whose explored tiles to show, and the default for `center`.
    center: the civ, city or tile to put in the middle.
    """
    with opened(save) as own:
        if layer not in get_args(Layer):
            raise unknown_name("layer", str(layer), get_args(Layer))
        if isinstance(center, tuple):
            center = str(Position.of(center))
        subject = center or civ
        return Scene(own, layer, civ or "human", left_edge_for(own, subject) if subject else None)


class Scene(Result):
    """One layer of a save's world, with the x coordinate `left` at its left edge."""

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
        """Return whether a tile is on the map and is not hidden as unexplored."""
        return position.on_map and position not in self.hidden

    def _sees(self, unit: Unit) -> bool:
        if self.viewer and unit.civ is not self.viewer and self.viewer.slot not in unit.seen_by:
            return False
        return self.shows(unit.position)

    def is_land(self, position: Position) -> bool:
        """Return whether a tile is land. Positions outside the map are not."""
        return self.terrain.get(position, _OCEAN) != _OCEAN

    def column(self, x: int) -> int:
        """Return the column in which an x coordinate is drawn."""
        return (x - self.left) % WIDTH

    def _best_left(self) -> int:
        """Return the left edge that splits the fewest empires and the least land."""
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
        """The slots of the civs that have a visible city or unit."""
        with_cities = {city.owner for city in self.cities}
        with_units = {unit.civ.slot for unit in self.units}
        return sorted(with_cities | with_units)

    def _numbers(self) -> dict[Position, int]:
        """Return the layer's value for each land tile: its owner, continent or site score."""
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

    def _ground_symbol(self, place: Position) -> str:
        if not self.shows(place):
            return _UNEXPLORED_SYMBOL
        if place in self.numbers:
            number = self.numbers[place]
            if self.layer == "owners" and self.save.civs.get(number) is None:
                return "?"
            return f"{number % 16:X}"
        if self.layer not in _TERRAIN_LAYERS and self.is_land(place):
            return "."
        return _TERRAIN_SYMBOLS.get(self.terrain[place], "?")

    def _city_symbol(self, city: City) -> str:
        # On a numbered map, letters would look like hex digits.
        if self.is_numbered:
            return "@" if city.has_palace else "*"
        letter = self.letters.get(city.owner, "?")
        return letter.upper() if city.has_palace else letter

    @cached_property
    def rows(self) -> list[str]:
        """The world as text, with one character per tile."""
        symbols = {place: self._ground_symbol(place) for place in self.terrain}
        for city in self.cities:
            symbols[city.position] = self._city_symbol(city)
        columns = [(self.left + column) % WIDTH for column in range(WIDTH)]
        rows = []
        for y in range(HEIGHT):
            rows.append("".join(symbols[Position(x, y)] for x in columns))
        return rows

    def to_json(self) -> dict[str, Any]:
        """Return the layer, the left edge and the rows of text as JSON data."""
        return {"layer": self.layer, "left": self.left, "rows": self.rows}


def territories(cities: Iterable[tuple[Position, int]]) -> dict[Position, int]:
    """Return the owner of each tile within a city's radius. The nearest city wins."""
    claims = []
    for center, owner in cities:
        for place in center.around(CITY_AREA):
            claims.append((center.distance(place), place, owner))
    # The farthest come first, so that nearer ones overwrite them.
    claims.sort(reverse=True)
    return {place: owner for _distance, place, owner in claims}


def left_edge_around(positions: Iterable[Position]) -> int:
    """Return the left edge that centers some tiles."""
    first, width = column_span(positions)
    return (first - (WIDTH - width) // 2) % WIDTH


def left_edge_for(save: Save, subject: str) -> int:
    """Return the left edge that centers a tile, a civ or a city."""
    if "," in subject:
        return left_edge_around([Position.parse(subject)])
    found = _find_subject(save, subject)
    if isinstance(found, City):
        return left_edge_around([found.position])
    if found.cities:
        return left_edge_around(city.position for city in found.cities)
    return left_edge_around(unit.position for unit in found.units)


def _find_subject(save: Save, name: str) -> Civ | City:
    """Return the civ or city with a name. A number is a civ's slot."""
    if as_integer(name) is not None:
        return save.civs[name]
    return civ_or_city(save, name)


@view
def _scene(scene: Scene) -> Document:
    """Yield the map with one character per tile, so that it can be read without color."""
    yield Headline(scene.title)
    columns = [(scene.left + column) % WIDTH for column in range(WIDTH)]
    yield Preformatted([Span(ruler_line(columns), "muted"), *_map_lines(scene)])
    owners = sorted({city.owner for city in scene.cities})
    legend = _legend_lines(_civ_entry(scene, slot) for slot in owners)
    if scene.layer in _TERRAIN_LAYERS:
        legend += _legend_lines(_terrain_entries(scene))
    if legend:
        yield Preformatted(legend)
    if scene.is_numbered:
        yield Paragraph("@ is a capital and * is a city. Numbers are in hex: A is 10, F is 15.")
    else:
        yield Paragraph("An uppercase letter marks a capital.")


def ruler_line(columns: list[int]) -> str:
    """Return a line that labels every tenth x, where the label fits."""
    ruler = ""
    for column, x in enumerate(columns[:-2]):
        if x % 10 == 0:
            ruler = f"{ruler.ljust(column)}|{x}"
    return ruler


def _map_lines(scene: Scene) -> Iterator[Text]:
    city_owners = {city.position: city.owner for city in scene.cities}
    for y, symbols in enumerate(scene.rows):
        tiles = []
        for column, symbol in enumerate(symbols):
            place = Position((scene.left + column) % WIDTH, y)
            owner = city_owners.get(place)
            colors = _tile_colors(scene, place) if owner is None else _civ_colors(owner)
            tiles.append((symbol, (colors, owner)))
        yield [
            _colored("".join(symbol for symbol, _ in run), *style)
            for style, run in groupby(tiles, key=lambda tile: tile[1])
        ]


def _colored(text: str, colors: tuple[Color, Color], civ: int | None = None) -> Span:
    foreground, background = colors
    return Span(text, civ=civ, colors=(palette.css(foreground), palette.css(background)))


def _civ_colors(slot: int) -> tuple[Color, Color]:
    background = palette.of_civ(slot)
    return palette.text_color_on(background), background


def _tile_colors(scene: Scene, place: Position) -> tuple[Color, Color]:
    """Return a tile's foreground and background, dimmed so that the cities stand out."""
    if not scene.shows(place):
        return _UNEXPLORED_COLORS
    if place in scene.numbers:
        return _dimmed(palette.of_number(scene.layer, scene.numbers[place]), contrast=0.5)
    if scene.layer not in _TERRAIN_LAYERS and scene.is_land(place):
        return _dimmed(_PLAIN_LAND)
    foreground, background = _dimmed(palette.of_terrain(scene.terrain[place]))
    return palette.WATER if scene.terrain[place] == Terrain.RIVER else foreground, background


@cache
def _dimmed(color: Color, contrast: float = 0.3) -> tuple[Color, Color]:
    background = palette.mix(color, palette.INK, 0.45)
    return palette.mix(background, palette.PAPER, contrast), background


def _civ_entry(scene: Scene, slot: int) -> Text:
    """Return the symbols of a civ's capital, cities and territory, followed by its name."""
    letter = scene.letters.get(slot, "?")
    symbols = "@*" if scene.is_numbered else letter.upper() + letter
    if scene.layer == "owners":
        symbols += str(slot)
    cities = [city for city in scene.cities if city.owner == slot]
    capitals = [city.title for city in cities if city.has_palace]
    facts = ", ".join([*capitals[:1], pluralize(len(cities), "city")])
    name = scene.save.civs.title_of(slot)
    return [_colored(symbols, _civ_colors(slot), slot), f" {name} ({facts})"]


def _terrain_entries(scene: Scene) -> Iterator[Text]:
    for terrain, name in tables.TERRAIN.items():
        if terrain != _OCEAN:
            colors = palette.INK, palette.of_terrain(terrain)
            yield [_colored(_TERRAIN_SYMBOLS[terrain], colors), f" {name}"]
    if scene.hidden:
        yield [_colored(_UNEXPLORED_SYMBOL, _UNEXPLORED_COLORS), " Unexplored"]


def _legend_lines(entries: Iterable[Text]) -> list[Text]:
    """Return the entries of a legend, with as many on each line as fit under the map."""
    lines: list[Text] = []
    for entry in entries:
        if lines and len(plain_text([lines[-1], _LEGEND_GAP, entry])) <= WIDTH:
            lines[-1] = [lines[-1], _LEGEND_GAP, entry]
        else:
            lines.append(entry)
    return lines
