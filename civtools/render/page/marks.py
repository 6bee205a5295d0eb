"""The map of the page: a picture of the ground, and cities and units as shapes on top."""

import base64
from typing import Any

from PIL import Image

from civtools.common.wording import printable, tallied
from civtools.jobs.map import Scene, territories
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City, Save, Unit
from civtools.render.pictures import palette
from civtools.render.pictures.ground import MARKS, corner, draw_ground
from civtools.render.pictures.labels import place_labels
from civtools.render.pictures.poster import png_bytes
from civtools.render.pictures.sprites import TILE

_LETTER_WIDTH = 10.4
_LABEL_HEIGHT = 19


def civ_look(scene: Scene, slot: int) -> dict[str, str]:
    color = palette.of_civ(slot)
    letter = scene.letters.get(slot, "?").upper()
    return {"fill": palette.css(color), "ink": palette.css(palette.ink_on(color)), "letter": letter}


def _city_facts(city: City) -> tuple[object, ...]:
    return city.in_use, city.position, city.name, city.owner, city.size, city.buildings.bits


def changed_cities(save: Save, other: Save | None) -> set[int]:
    if other is None:
        return set()
    return {c.slot for c in save.cities if _city_facts(c) != _city_facts(other.cities[c.slot])}


def _stacks(units: list[Unit]) -> dict[Position, list[tuple[int, str]]]:
    stacks: dict[Position, list[tuple[int, str]]] = {}
    for unit in units:
        stacks.setdefault(unit.position, []).append((unit.civ.slot, unit.title))
    return {place: sorted(stack) for place, stack in stacks.items()}


def _label(city: City) -> str:
    return printable(f"{city.title} {city.size}")


def _borders(scene: Scene) -> list[dict[str, str]]:
    squares: dict[int, list[str]] = {}
    for place, owner in territories(scene.cities).items():
        if scene.is_land(place):
            x, y = corner(scene, place)
            squares.setdefault(owner, []).append(f"M{x} {y}h{TILE}v{TILE}h-{TILE}z")
    return [{**civ_look(scene, owner), "path": "".join(path)} for owner, path in squares.items()]


def _tile_texts(scene: Scene) -> list[str]:
    """What hovering says, row by row."""
    save, stacks = scene.save, _stacks(scene.units)
    cities = {city.position: city for city in scene.cities}
    texts = []
    for tile in save.tiles:
        works = [name for name in ("road", "railroad", *MARKS) if getattr(tile, name)]
        parts = [", ".join([tables.TERRAIN.get(tile.terrain, "Unknown terrain"), *works])]
        if city := cities.get(tile.position):
            kind = "capital" if city.has_palace else "city"
            parts.insert(
                0, f"{city.title}, {kind} of the {save.civs.title_of(city.owner)}, size {city.size}"
            )
        stack = stacks.get(tile.position, [])
        for slot in dict.fromkeys(slot for slot, _ in stack):
            units = tallied(name for owner, name in stack if owner == slot)
            parts.append(f"{save.civs[slot].title}: {units}")
        texts.append(printable(". ".join(parts).replace(", special", ", resource")))
    return texts


def ground_data(scene: Scene) -> str:
    """Draw the ground as a PNG in base64."""
    ground = draw_ground(scene).quantize(method=Image.Quantize.FASTOCTREE)
    return base64.b64encode(png_bytes(ground)).decode()


def map_marks(scene: Scene, other: Save | None) -> dict[str, Any]:
    boxes = place_labels(scene, lambda city: len(_label(city)) * _LETTER_WIDTH, _LABEL_HEIGHT)
    changed, stacks = changed_cities(scene.save, other), _stacks(scene.units)
    other_stacks = stacks if other is None else _stacks(other.units)
    towns = {city.position for city in scene.cities}
    return {
        "ground": ground_data(scene),
        "borders": _borders(scene),
        "texts": _tile_texts(scene),
        "cities": [
            {
                **civ_look(scene, city.owner),
                "at": corner(scene, city.position),
                "place": str(city.position),
                "label": _label(city),
                "owner": scene.save.civs.title_of(city.owner),
                "box": boxes[city.slot],
                "capital": city.has_palace,
                "changed": city.slot in changed,
            }
            for city in scene.cities
        ],
        "units": [
            {
                **civ_look(scene, stack[0][0]),
                "at": corner(scene, place),
                "changed": stack != other_stacks.get(place),
            }
            for place, stack in stacks.items()
            if place not in towns
        ],
    }
