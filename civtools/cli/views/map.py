"""The world in a terminal: one character a tile, so that it reads without colour too."""

from civformats.sve import WIDTH
from civtools.analysis.scene import TERRAIN_SIGNS, UNSEEN, Scene
from civtools.cli.views.glyphs import (
    Glyph,
    GlyphMeaning,
    civ_glyph,
    print_glyphs,
    print_legend,
    print_ruler,
)
from civtools.cli.views.screen import Screen
from civtools.common.wording import pluralize
from civtools.maps.pictures import palette
from civtools.maps.pictures.palette import Color
from civtools.model import tables
from civtools.model.geometry import Position

# Land of which the layer has nothing to say.
_GREY_LAND: Color = (110, 110, 105)


def show_world(screen: Screen, scene: Scene) -> None:
    """Print the map, with a ruler above it and legends below."""
    screen.say(scene.title, "bold")
    print_ruler(screen, scene.left, WIDTH)
    _print_rows(screen, scene)
    owners = sorted({city.owner for city in scene.cities})
    print_legend(screen, [_civ_legend(scene, slot) for slot in owners])
    if scene.is_numbered:
        screen.say("@ is a capital and * a city. Numbers are in hex: A is 10, F is 15.")
        return
    explanation = "A capital letter is a capital."
    if scene.hidden:
        explanation += f" {UNSEEN} is unexplored."
    screen.say(explanation)
    if scene.layer != "owners":
        print_legend(screen, _terrain_legend())


def _print_rows(screen: Screen, scene: Scene) -> None:
    city_owners = {city.position: city.owner for city in scene.cities}
    for y, signs in enumerate(scene.rows):
        glyphs = []
        for column, sign in enumerate(signs):
            place = Position((scene.left + column) % WIDTH, y)
            if place in city_owners:
                glyphs.append(civ_glyph(sign, city_owners[place]))
            else:
                glyphs.append(_ground_glyph(scene, place, sign))
        print_glyphs(screen, glyphs)


def _ground_glyph(scene: Scene, place: Position, sign: str) -> Glyph:
    if not scene.shows(place):
        return Glyph(sign, palette.mix(palette.UNEXPLORED, palette.PAPER, 0.12), palette.UNEXPLORED)
    # Dimmed, so that the cities stand out.
    ground = palette.mix(_ground_color(scene, place), palette.INK, 0.45)
    if sign == "~":
        ink = palette.WATER
    elif place in scene.numbers:
        ink = palette.mix(ground, palette.PAPER, 0.5)
    else:
        ink = palette.mix(ground, palette.PAPER, 0.3)
    return Glyph(sign, ink, ground)


def _ground_color(scene: Scene, place: Position) -> Color:
    if place in scene.numbers:
        return palette.of_number(scene.layer, scene.numbers[place])
    if scene.layer not in ("terrain", "explored") and scene.is_land(place):
        return _GREY_LAND
    return palette.of_terrain(scene.terrain[place])


def _civ_legend(scene: Scene, slot: int) -> GlyphMeaning:
    cities = [city for city in scene.cities if city.owner == slot]
    facts = pluralize(len(cities), "city")
    capital = next((city for city in cities if city.has_palace), None)
    if capital is not None:
        facts = f"{capital.title}, {facts}"
    glyphs = [civ_glyph(sign, slot) for sign in _signs_of_civ(scene, slot)]
    return GlyphMeaning(glyphs, f"{scene.save.civs.title_of(slot)} ({facts})")


def _signs_of_civ(scene: Scene, slot: int) -> str:
    """Give the characters of a civ's capital and other cities, and of its land if that is shown."""
    if scene.is_numbered:
        return "@*"
    letter = scene.letters.get(slot, "?")
    signs = letter.upper() + letter
    if scene.layer == "owners":
        signs += str(slot)
    return signs


def _terrain_legend() -> list[GlyphMeaning]:
    entries = []
    for terrain, name in tables.TERRAIN.items():
        sign = TERRAIN_SIGNS[terrain]
        if sign != " ":
            glyph = Glyph(sign, palette.INK, palette.of_terrain(terrain))
            entries.append(GlyphMeaning([glyph], name))
    return entries
