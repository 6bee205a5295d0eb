"""What the legend of the PNG lists."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from civtools.analysis.scene import Scene
from civtools.common.wording import counted
from civtools.model import tables
from civtools.model.ids import Terrain
from civtools.render.pictures import art, palette
from civtools.render.pictures.palette import Color
from civtools.render.pictures.sprites import TILE, route_sprite, sprite

_WEST_TO_EAST = ((-1, 0), (1, 0))


class LegendEntry(NamedTuple):
    """A sample of one tile, and what it means."""

    sample: Image.Image
    text: str


def legend_rows(scene: Scene) -> list[list[LegendEntry]]:
    """List the legend's three rows: the civs, the ground, and the icons on it."""
    return [list(_civ_entries(scene)), list(_ground_entries(scene)), list(_icon_entries())]


def _sample(background: Color, icon: Image.Image | None = None) -> Image.Image:
    sample = Image.new("RGBA", (TILE, TILE), background)
    if icon is not None:
        sample.alpha_composite(icon)
    return sample


def _civ_entries(scene: Scene) -> Iterator[LegendEntry]:
    # A damaged save can have more owners than there are civs.
    for slot in scene.owners[: len(palette.CIVS)]:
        note = counted(sum(city.owner == slot for city in scene.cities), "city")
        if slot == scene.save.game.human:
            note = f"human, {note}"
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
    grass = palette.of_terrain(Terrain.GRASSLAND)
    gray = palette.CIVS[-1]
    yield LegendEntry(_sample(grass, sprite(art.CAPITAL, gray)), "Capital")
    yield LegendEntry(_sample(grass, sprite(art.CITY, gray)), "City, with its size")
    yield LegendEntry(_sample(grass, sprite(art.PLAIN_UNIT, gray)), "Units")
    yield LegendEntry(_sample(grass, route_sprite(art.ROAD, _WEST_TO_EAST)), "Road")
    yield LegendEntry(_sample(grass, route_sprite(art.RAILROAD, _WEST_TO_EAST)), "Railroad")
    for work, icon in art.WORKS.items():
        yield LegendEntry(_sample(grass, sprite(icon)), work.title())
    yield LegendEntry(_sample(grass, sprite(art.PLAIN_RESOURCE.icon)), art.PLAIN_RESOURCE.name)
    yield LegendEntry(_sample(grass, sprite(art.HUT)), "Hut")
    for terrain, resource in art.RESOURCES.items():
        sample = _sample(palette.of_terrain(terrain), sprite(resource.icon))
        yield LegendEntry(sample, resource.name)
