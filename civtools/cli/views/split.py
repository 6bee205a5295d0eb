"""A small map of an empire that a civil war has split."""

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.replay.replay import Capture
from civtools.cli.views.glyphs import (
    Glyph,
    GlyphMeaning,
    civ_glyph,
    print_glyphs,
    print_legend,
    print_ruler,
)
from civtools.cli.views.screen import Screen
from civtools.maps.pictures import palette
from civtools.maps.pictures.palette import Color
from civtools.model.geometry import Position, column_span
from civtools.rules.events import CitiesHandedOver, CivRef, Staged

_LAND_COLOR: Color = (96, 120, 84)
_LAND = Glyph(".", palette.mix(_LAND_COLOR, palette.PAPER, 0.3), _LAND_COLOR)
_SEA = Glyph(" ", palette.DEEP_SEA, palette.DEEP_SEA)
# How many tiles are drawn around the cities.
_COLUMNS_AROUND = 3
_ROWS_AROUND = 1


def show_split(screen: Screen, result: Capture, handed: CitiesHandedOver, margin: int) -> None:
    """Draw the old empire alone, cut out of the world, and indented by `margin` if that fits."""
    cities = _city_glyphs(result, handed)
    left, width = column_span(cities)
    around = min(_COLUMNS_AROUND, (WIDTH - width) // 2)
    left -= around
    width += 2 * around
    top = max(min(place.y for place in cities) - _ROWS_AROUND, 0)
    bottom = min(max(place.y for place in cities) + _ROWS_AROUND, HEIGHT - 1)
    indent = " " * min(margin, WIDTH - width)

    def glyph_at(place: Position) -> Glyph:
        if place in cities:
            return cities[place]
        if result.before.tiles[place].is_ocean:
            return _SEA
        return _LAND

    print_ruler(screen, left, width, indent)
    for y in range(top, bottom + 1):
        glyphs = [glyph_at(Position(x % WIDTH, y)) for x in range(left, left + width)]
        print_glyphs(screen, glyphs, indent)
    print_legend(screen, _legend(result.staged, handed.rebels), indent)


def _city_glyphs(result: Capture, handed: CitiesHandedOver) -> dict[Position, Glyph]:
    """Mark each city as loyal, rebel or fallen. The new capitals are in upper case."""
    staged = result.staged
    rebel_cities = {city.slot for city in handed.cities}
    glyphs = {}
    for city in result.before.civs[staged.owner.slot].cities:
        if city.slot in rebel_cities:
            letter = "r"
            side = handed.rebels
        else:
            letter = "l"
            side = staged.owner
        if result.after.cities[city.slot].has_palace:
            letter = letter.upper()
        glyphs[city.position] = civ_glyph(letter, side.slot)
    glyphs[staged.city.position] = civ_glyph("X", staged.attacker.slot)
    return glyphs


def _legend(staged: Staged, rebels: CivRef) -> list[GlyphMeaning]:
    loyalists = staged.owner
    return [
        GlyphMeaning([civ_glyph("X", staged.attacker.slot)], staged.city.name),
        GlyphMeaning([civ_glyph("l", loyalists.slot)], loyalists.name),
        GlyphMeaning([civ_glyph("r", rebels.slot)], rebels.name),
        GlyphMeaning([civ_glyph("L", loyalists.slot), civ_glyph("R", rebels.slot)], "new capitals"),
    ]
