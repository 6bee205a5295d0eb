"""What the legend of the PNG lists."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from civtools.analysis import palette
from civtools.analysis.palette import Color
from civtools.analysis.scene import Scene
from civtools.common.wording import pluralize
from civtools.maps.pictures import art
from civtools.maps.pictures.shapes import Icon
from civtools.maps.pictures.sprites import TILE, route_sprite, sprite
from civtools.maps.pictures.unit_art import PLAIN_UNIT
from civtools.model import tables
from civtools.model.ids import Terrain
from civtools.model.prices import GROUNDS

_WEST_TO_EAST = ((-1, 0), (1, 0))
_GRASS = palette.of_terrain(Terrain.GRASSLAND)


class LegendEntry(NamedTuple):
    """A sample tile and its meaning."""

    sample: Image.Image
    text: str


def legend_rows(scene: Scene) -> list[list[LegendEntry]]:
    """Return the legend's rows: civs, terrain, improvements and resources, and visible units."""
    rows = (_civ_entries(scene), _ground_entries(scene), _icon_entries(), _unit_entries(scene))
    return [list(row) for row in rows]


def _sample(background: Color, icon: Image.Image | None = None) -> Image.Image:
    sample = Image.new("RGBA", (TILE, TILE), background)
    if icon is not None:
        sample.alpha_composite(icon)
    return sample


def _civ_entries(scene: Scene) -> Iterator[LegendEntry]:
    # A damaged save can have more owners than there are civs.
    for slot in scene.owners[: len(palette.CIVS)]:
        note = pluralize(sum(city.owner == slot for city in scene.cities), "city")
        if slot == scene.save.game.human:
            note = f"you, {note}"
        name = scene.save.civs.title_of(slot)
        yield LegendEntry(sprite(art.CITY, palette.of_civ(slot)), f"{name} ({note})")


def _ground_entries(scene: Scene) -> Iterator[LegendEntry]:
    if scene.is_numbered:
        return _number_entries(scene)
    return _terrain_entries()


def _number_entries(scene: Scene) -> Iterator[LegendEntry]:
    for number in sorted(set(scene.numbers.values())):
        yield LegendEntry(_sample(palette.of_number(scene.layer, number)), str(number))


def _terrain_entries() -> Iterator[LegendEntry]:
    for terrain, name in tables.TERRAIN.items():
        sample = _sample(palette.of_terrain(terrain), sprite(art.of_terrain(terrain)))
        if terrain == Terrain.RIVER:
            sample.alpha_composite(route_sprite(art.RIVER, _WEST_TO_EAST))
        yield LegendEntry(sample, name)


def _icon_entries() -> Iterator[LegendEntry]:
    yield LegendEntry(_sample(_GRASS, route_sprite(art.ROAD, _WEST_TO_EAST)), "Road")
    yield LegendEntry(_sample(_GRASS, route_sprite(art.RAILROAD, _WEST_TO_EAST)), "Railroad")
    for name, icon in art.MARKS.items():
        yield LegendEntry(_sample(_GRASS, sprite(icon)), name.title())
    terrains = {ground.resource: terrain for terrain, ground in GROUNDS.items() if ground.resource}
    for name, terrain in terrains.items():
        sample = _sample(palette.of_terrain(terrain), sprite(art.of_resource(terrain)))
        yield LegendEntry(sample, name)


def _unit_entries(scene: Scene) -> Iterator[LegendEntry]:
    yield _piece_entry(art.CITY, "City, with its size")
    for name in art.BADGES:
        piece = art.CITY if name in art.CITY_BADGES else PLAIN_UNIT
        yield _piece_entry(art.with_badges(piece, [name]), name[0].upper() + name[1:])
    for kind in sorted({unit.type for unit in scene.units if unit.has_known_type}):
        yield _piece_entry(art.of_unit(kind), scene.save.unit_types.title_of(kind))


def _piece_entry(icon: Icon, text: str) -> LegendEntry:
    return LegendEntry(_sample(_GRASS, sprite(icon, palette.CIVS[-1])), text)
