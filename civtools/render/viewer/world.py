"""A save as the data that the viewer draws."""

from __future__ import annotations

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from civformats.layers import LAYERS
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.common.wording import printable
from civtools.jobs.map import letters_of, territories
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.save import City, Save
from civtools.model.tile import patterns
from civtools.render.pictures import palette

if TYPE_CHECKING:
    from civtools.jobs.timeline.frames import Frame

Json = dict[str, Any]
_WORKS = {"works": ("road", "irrigation", "mine"), "works2": ("railroad", "fortress", "pollution")}
_NOBODY = 0xFF


def world_of(save: Save, other: Save | None = None, *, is_earlier: bool = False) -> Json:
    """Describe a save. With an `other` one, mark what differs from the earlier to the later."""
    pair = [save] if other is None else [save, other] if is_earlier else [other, save]
    cities = [city for city in save.cities if city.position.on_map]
    fates = _fates(*pair) if other else {}
    ruins = [city for city in pair[0].cities if fates.get(_identity(city)) == "lost"]
    return {
        "date": year_text(save.game.year),
        "ground": _ground(save) if save.has_map else None,
        "explored": _packed(save.tiles.layer("explored")),
        "lands": lands_of(tuple((city.position, city.owner) for city in cities)),
        "human": save.game.human,
        "civs": civ_looks(save, pair),
        "cities": [_city(city, fates.get(_identity(city), "")) for city in cities],
        "ruins": [_city(city, "lost") for city in ruins if city.save is not save],
        "units": _units(save, other),
    }


def civ_looks(save: Save, among: Sequence[Save]) -> list[Json]:
    """Give each civ its colours, and a letter that is its own in all the saves."""
    letters = letters_of(*among)
    return [
        {**look_of(civ.slot, civ.title, letters[civ.slot, civ.title]), "alive": civ.in_play}
        for civ in save.civs
    ]


def look_of(slot: int, name: str, letter: str) -> Json:
    color = palette.of_civ(slot)
    colors = {"fill": palette.css(color), "ink": palette.css(palette.ink_on(color))}
    return {"slot": slot, "name": printable(name), "letter": letter.upper(), **colors}


def _packed(layer: bytes | bytearray) -> str:
    return base64.b64encode(layer).decode()


@lru_cache(maxsize=8)
def lands_of(owners: tuple[tuple[Position, int], ...]) -> str:
    layer = bytearray([_NOBODY]) * (WIDTH * HEIGHT)
    for (x, y), owner in territories(owners).items():
        layer[y * WIDTH + x] = owner & _NOBODY
    return _packed(layer)


def _ground(save: Save) -> Json:
    tiles, marks = save.tiles, {}
    for layer, works in _WORKS.items():
        pixels = tiles.layer(layer)
        for work in works:
            mask = LAYERS[layer].field.parts[work].mask
            flags = pixels.translate(bytes(bool(value & mask) for value in range(256)))
            marks[work] = [found.start() for found in re.finditer(b"\1", flags)]
    resources, hut_sites = map(sorted, patterns(save))
    marks["resource"] = [y * WIDTH + x for x, y in resources]
    marks["hut"] = [y * WIDTH + x for x, y in hut_sites if tiles[x, y].hut]
    layers = {name: _packed(tiles.layer(name)) for name in ("terrain", "continent", "site_score")}
    return {**layers, "marks": marks}


def _city(city: City, fate: str) -> Json:
    facts = {name: getattr(city, name) for name in ("slot", "x", "y", "size", "owner", "disorder")}
    return {**facts, "name": printable(city.title), "capital": city.has_palace, "fate": fate}


def _identity(city: City) -> tuple[int, Position]:
    return city.slot, city.position


def _fates(old: Save, new: Save) -> dict[tuple[int, Position], str]:
    earlier, later = ({_identity(city): city for city in save.cities} for save in (old, new))
    fates = dict.fromkeys(earlier.keys() - later.keys(), "lost")
    for identity, city in later.items():
        if (was := earlier.get(identity)) is None:
            fates[identity] = "founded"
        elif was.owner != city.owner:
            fates[identity] = "changed hands"
        elif was.size != city.size:
            fates[identity] = "grown" if city.size > was.size else "shrunk"
    return fates


def _stacks(save: Save) -> dict[Position, list[tuple[int, int, int]]]:
    stacks = defaultdict(list)
    for unit in save.units:
        stacks[unit.position].append((unit.civ.slot, unit.type, unit.slot))
    return stacks


def _units(save: Save, other: Save | None) -> list[Json]:
    def kinds(stack: Iterable[tuple[int, int, int]]) -> list[tuple[int, int]]:
        return sorted(each[:2] for each in stack)

    elsewhere = _stacks(other) if other else None
    title = lru_cache(lambda kind: printable(save.unit_types.title_of(kind)))
    return [
        {
            "civ": civ,
            "slot": slot,
            "name": title(kind),
            "x": place.x,
            "y": place.y,
            "changed": moved,
        }
        for place, stack in _stacks(save).items()
        if place.on_map
        for moved in [elsewhere is not None and kinds(stack) != kinds(elsewhere[place])]
        for civ, kind, slot in stack
    ]


def map_key() -> Json:
    """Give the names and colours of terrain, continents and site scores."""
    numbers = range(len(palette.CONTINENTS))
    return {
        "ocean": Terrain.OCEAN,
        "terrain": {
            int(pixel): [name, palette.css(palette.of_terrain(pixel))]
            for pixel, name in tables.TERRAIN.items()
        },
        "continents": [palette.css(palette.of_number("continents", each)) for each in numbers],
        "sites": [palette.css(palette.of_number("sites", max(each, 8))) for each in numbers],
    }


def moment_of(frame: Frame) -> Json:
    """Describe a moment of a timeline, as the parts of a world that it replaces."""
    names = {slot: frame.civs.get(slot, "") for slot in range(CIV_SLOTS)}
    blank = {"capital": False, "disorder": False, "fate": ""}
    return {
        "date": frame.date,
        "lands": lands_of(tuple(town[:2] for town in frame.towns)),
        "civs": [
            {**look_of(slot, name, name[:1]), "alive": bool(name)} for slot, name in names.items()
        ],
        "cities": [
            {
                "slot": -1,
                "x": x,
                "y": y,
                "owner": owner,
                "name": printable(name),
                "size": size,
                **blank,
            }
            for (x, y), owner, name, size in frame.towns
        ],
        "units": [],
    }
