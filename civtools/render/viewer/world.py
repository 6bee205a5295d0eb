"""A save as the data that the viewer draws."""

from __future__ import annotations

import base64
import re
from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from civformats.layers import LAYERS
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.analysis.identity import Identity
from civtools.analysis.scene import territories
from civtools.common.wording import printable
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.save import City, Civ, Save
from civtools.model.tile import patterns
from civtools.render.pictures import palette

if TYPE_CHECKING:
    from civtools.analysis.timeline.frames import Frame

Json = dict[str, Any]
_WORKS = {"works": ("road", "irrigation", "mine"), "works2": ("railroad", "fortress", "pollution")}
_NOBODY = 0xFF


def world_of(
    save: Save,
    other: Save | None = None,
    *,
    is_earlier: bool = False,
    open_game: Save | None = None,
) -> Json:
    """Describe a save. With an `other` one, mark what differs from the earlier to the later.

    Where the editor has another game open, only the things that are the same there can be opened.
    """
    change = None
    if other is not None:
        change = Identity(save, other) if is_earlier else Identity(other, save)
    in_editor = Identity(save, save if open_game is None else open_game)
    cities = [city for city in save.cities if city.position.on_map]
    return {
        "date": year_text(save.game.year),
        "ground": _ground(save) if save.has_map else None,
        "explored": _packed(save.tiles.layer("explored")),
        "lands": lands_of(tuple((city.position, city.owner) for city in cities)),
        "human": save.game.human,
        "civs": [
            {**_look_of_civ(civ), "opens": in_editor.is_same_civ(civ.slot)} for civ in save.civs
        ],
        "cities": [
            {**_city(city, _fate(city, change)), "opens": in_editor.is_same_city(city.slot)}
            for city in cities
        ],
        "ruins": _ruins(change) if change and not is_earlier else [],
        "units": _units(save, change, in_editor),
    }


def _look_of_civ(civ: Civ) -> Json:
    return {**look_of(civ.slot, civ.title, civ.letter), "alive": civ.in_play}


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


def _fate(city: City, change: Identity | None) -> str:
    """Say what became of a city between two saves, of which it is in one."""
    if change is None:
        return ""
    if not change.is_same_city(city.slot):
        return "lost" if city.save is change.old else "founded"
    was, now = change.old.cities[city.slot], change.new.cities[city.slot]
    if was.owner != now.owner or not change.is_same_civ(now.owner):
        return "changed hands"
    if was.size != now.size:
        return "grown" if now.size > was.size else "shrunk"
    return ""


def _ruins(change: Identity) -> list[Json]:
    """Describe the cities that are gone, each with the civ that had it, which may be gone too."""
    ruins = []
    for city in change.old.cities:
        if city.position.on_map and not change.is_same_city(city.slot):
            owner = change.old.civs.get(city.owner)
            ruins.append({**_city(city, "lost"), "lastOwner": owner and _look_of_civ(owner)})
    return ruins


def _stacks(save: Save) -> dict[Position, list[tuple[int, int]]]:
    """List the civ and the type of the units on each tile."""
    stacks = defaultdict(list)
    for unit in save.units:
        stacks[unit.position].append((unit.civ.slot, unit.type))
    return {place: sorted(stack) for place, stack in stacks.items()}


def _units(save: Save, change: Identity | None, in_editor: Identity) -> list[Json]:
    before, after = (_stacks(change.old), _stacks(change.new)) if change else ({}, {})
    renewed = change.renewed_civs if change else frozenset()
    title = lru_cache(lambda kind: printable(save.unit_types.title_of(kind)))
    return [
        {
            "civ": unit.civ.slot,
            "slot": unit.slot,
            "name": title(unit.type),
            "x": unit.x,
            "y": unit.y,
            "changed": before.get(unit.position) != after.get(unit.position)
            or unit.civ.slot in renewed,
            "opens": in_editor.is_same_unit(unit.civ.slot, unit.slot),
        }
        for unit in save.units
        if unit.position.on_map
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
            {**look_of(slot, name, frame.letters.get(slot, "?")), "alive": bool(name)}
            for slot, name in names.items()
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
