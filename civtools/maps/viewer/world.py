"""A save as the data that the viewer draws."""

from __future__ import annotations

import base64
from collections import defaultdict
from functools import cache, lru_cache
from itertools import compress
from typing import TYPE_CHECKING

from civformats.layers import LAYERS
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.identity import Identity
from civtools.analysis.scene import territories
from civtools.common.wording import printable
from civtools.maps.pictures.badges import Stack, badges_of_city, stacks_of
from civtools.maps.viewer.art_json import art_json, colors_json
from civtools.maps.viewer.types import City, Civ, Ground, MapKey, Moment, Unit, World
from civtools.model import save as model
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position, all_positions
from civtools.model.ids import Terrain
from civtools.model.prices import SHIELD_TERRAINS, TERRAIN_STATS
from civtools.model.tile import has_shield, patterns
from civtools.rules.economy.economy import will_riot
from civtools.rules.survey import LOWEST_SCORE
from civtools.save import Save

if TYPE_CHECKING:
    from civtools.analysis.timeline.frames import Frame, FrameCity

_IMPROVEMENTS_BY_LAYER = {
    "works": ("road", "irrigation", "mine"),
    "works2": ("railroad", "fortress", "pollution"),
}
_WITH_SHIELDS = frozenset(map(int, SHIELD_TERRAINS))
_WITH_RESOURCES = frozenset(int(kind) for kind, ground in TERRAIN_STATS.items() if ground.resource)
_NO_OWNER = 0xFF
_NO_SLOT = -1


def world_of(
    save: Save,
    other: Save | None = None,
    *,
    is_earlier: bool = False,
    open_game: Save | None = None,
    with_riots: bool = True,
) -> World:
    """Return a save as the viewer's data. Given an `other` save, mark the differences.

    open_game: the game that the editor has open. Only records that also exist in it can be opened.
    with_riots: whether to predict disorder. That is slow, so the editor requests it separately.
    """
    if open_game is None:
        open_game = save
    in_editor = Identity(save, open_game)

    change = None
    ruins = []
    if other is not None and is_earlier:
        change = Identity(save, other)
    elif other is not None:
        change = Identity(other, save)
        ruins = _ruins(change)

    owners = tuple((city.position, city.owner) for city in _cities_on_map(save))
    units = [unit for unit in save.units if unit.position.on_map]
    stacks = stacks_of(units)
    unit_types = [printable(save.unit_types.title_of(each.slot)) for each in save.unit_types]
    return {
        "date": year_text(save.game.year),
        "ground": _ground(save),
        "explored": _base64(save.tiles.layer("explored")),
        "lands": _lands(owners),
        "human": save.game.human,
        "unit_types": unit_types,
        "civs": _civs(save, in_editor),
        "cities": _cities(save, stacks, change, in_editor, with_riots),
        "ruins": ruins,
        "units": _units(save, units, stacks, change, in_editor),
    }


def moment_of(frame: Frame) -> Moment:
    """Return the parts of a world that a frame of a timeline replaces."""
    civs = []
    for slot in range(CIV_SLOTS):
        name = frame.civs.get(slot, "")
        civs.append(civ_of(slot, name, frame.letters.get(slot, "?"), alive=bool(name)))
    return {
        "date": frame.date,
        "lands": _lands(tuple((city.position, city.owner) for city in frame.towns)),
        "civs": civs,
        "cities": [_city_of_frame(city) for city in frame.towns],
        "units": [],
        "explored": _base64(frame.explored or bytes(WIDTH * HEIGHT)),
    }


def map_key() -> MapKey:
    """Return the names, colors and icons that every world is drawn with."""
    return {
        "ocean": Terrain.OCEAN,
        "river": Terrain.RIVER,
        "terrainNames": tables.TERRAIN,
        "resourceNames": {terrain: ground.resource for terrain, ground in TERRAIN_STATS.items()},
        "lowestSiteScore": LOWEST_SCORE,
        "colors": colors_json(),
        "art": art_json(),
    }


def civ_of(slot: int, name: str, letter: str, *, alive: bool) -> Civ:
    """Return a civ as the viewer's data, with the colors of its slot."""
    color = palette.of_civ(slot)
    return {
        "slot": slot,
        "name": printable(name),
        "letter": letter.upper(),
        "fill": palette.css(color),
        "ink": palette.css(palette.text_color_on(color)),
        "alive": alive,
    }


def _base64(layer: bytes | bytearray) -> str:
    return base64.b64encode(layer).decode()


@lru_cache(maxsize=8)
def _lands(owners: tuple[tuple[Position, int], ...]) -> str:
    """Return a layer with each tile's owner, given the positions and owners of the cities."""
    layer = bytearray([_NO_OWNER]) * (WIDTH * HEIGHT)
    for place, owner in territories(owners).items():
        # A damaged save can have a negative owner.
        layer[place.index_in_layer] = owner % 256
    return _base64(layer)


def _ground(save: Save) -> Ground | None:
    if not save.has_map:
        return None
    tiles = save.tiles
    marks = {}
    for layer, improvements in _IMPROVEMENTS_BY_LAYER.items():
        pixels = tiles.layer(layer)
        for improvement in improvements:
            marks[improvement] = _indexes_with_bit(
                pixels, LAYERS[layer].field.parts[improvement].mask
            )
    resources, hut_pattern = patterns(save)
    terrain = tiles.layer("terrain")
    marks["shield"] = [index for index in _shield_pattern() if terrain[index] in _WITH_SHIELDS]
    with_resource = sorted(place.index_in_layer for place in resources)
    marks["resource"] = [index for index in with_resource if terrain[index] in _WITH_RESOURCES]
    hut_sites = [tile for tile in map(tiles.__getitem__, sorted(hut_pattern)) if tile.is_hut_site]
    marks["hut"] = [tile.position.index_in_layer for tile in hut_sites if not tile.is_touched]
    return {
        "terrain": _base64(terrain),
        "continent": _base64(tiles.layer("continent")),
        "site_score": _base64(tiles.layer("site_score")),
        "marks": marks,
        "hut_sites": [tile.position.index_in_layer for tile in hut_sites],
    }


@cache
def _shield_pattern() -> list[int]:
    return [place.index_in_layer for place in all_positions() if has_shield(place)]


def _indexes_with_bit(pixels: bytes, mask: int) -> list[int]:
    masked = pixels.translate(bytes(pixel & mask for pixel in range(256)))
    return list(compress(range(len(pixels)), masked))


def _civ(civ: model.Civ) -> Civ:
    return civ_of(civ.slot, civ.title, civ.letter, alive=civ.in_play)


def _civs(save: Save, in_editor: Identity) -> list[Civ]:
    civs = []
    for civ in save.civs:
        entry = _civ(civ)
        entry["opens"] = in_editor.new is save or in_editor.is_same_civ(civ.slot)
        civs.append(entry)
    return civs


def _cities_on_map(save: Save) -> list[model.City]:
    return [city for city in save.cities if city.position.on_map]


def _city(city: model.City) -> City:
    return {
        "slot": city.slot,
        "name": printable(city.title),
        "x": city.x,
        "y": city.y,
        "size": city.size,
        "owner": city.owner,
        "capital": city.has_palace,
        "badges": [],
        "disorder": False,
        "fate": "",
    }


def _city_of_frame(city: FrameCity) -> City:
    return {
        "slot": _NO_SLOT,
        "name": printable(city.name),
        "x": city.position.x,
        "y": city.position.y,
        "size": city.size,
        "owner": city.owner,
        "capital": city.is_capital,
        "badges": ["capital"] if city.is_capital else [],
        "disorder": False,
        "fate": "",
    }


def _cities(
    save: Save,
    stacks: dict[Position, Stack],
    change: Identity | None,
    in_editor: Identity,
    with_riots: bool,
) -> list[City]:
    cities = []
    for city in _cities_on_map(save):
        entry = _city(city)
        entry["badges"] = badges_of_city(city, stacks)
        entry["opens"] = in_editor.new is save or in_editor.is_same_city(city.slot)
        entry["disorder"] = with_riots and will_riot(city)
        if change is not None:
            entry["fate"] = fate_of(city, change)
        cities.append(entry)
    return cities


def _ruins(change: Identity) -> list[City]:
    """Return the destroyed cities, each with its last owner, which may also be destroyed."""
    ruins = []
    for city in _cities_on_map(change.old):
        if change.is_same_city(city.slot):
            continue
        ruin = _city(city)
        ruin["fate"] = "lost"
        ruin["lastOwner"] = None
        owner = change.old.civs.get(city.owner)
        if owner is not None:
            ruin["lastOwner"] = _civ(owner)
        ruins.append(ruin)
    return ruins


def _units(
    save: Save,
    units: list[model.Unit],
    stacks: dict[Position, Stack],
    change: Identity | None,
    in_editor: Identity,
) -> list[Unit]:
    changed = set()
    if change is not None:
        changed = changed_units(save, change)

    @cache
    def name_of(unit_type: int) -> str:
        return printable(save.unit_types.title_of(unit_type))

    badges = {(top.civ.slot, top.slot): names for top, names in stacks.values()}
    entries = []
    for unit in units:
        slots = (unit.civ.slot, unit.slot)
        kind = int(unit.type)
        entry: Unit = {
            "civ": unit.civ.slot,
            "slot": unit.slot,
            "type": kind,
            "name": name_of(kind),
            "x": unit.x,
            "y": unit.y,
            "seen_by": unit.seen_by.bits,
            "changed": slots in changed,
            "opens": in_editor.new is save or in_editor.is_same_unit(*slots),
        }
        if slots in badges:
            entry["badges"] = badges[slots]
        entries.append(entry)
    return entries


def fate_of(city: model.City, change: Identity) -> str:
    """Return how a city from either save changed between the two, or "" if it did not."""
    if not change.is_same_city(city.slot):
        if city.save is change.old:
            return "lost"
        return "founded"
    before = change.old.cities[city.slot]
    after = change.new.cities[city.slot]
    if before.owner != after.owner or not change.is_same_civ(after.owner):
        return "changed hands"
    if after.size > before.size:
        return "grown"
    if after.size < before.size:
        return "shrunk"
    return ""


def changed_units(save: Save, change: Identity) -> set[tuple[int, int]]:
    """Return the civ and slot of each unit whose stack changed, or whose civ was replaced."""
    before = _stacks(change.old)
    after = _stacks(change.new)
    changed = set()
    for unit in save.units:
        stack_differs = before.get(unit.position) != after.get(unit.position)
        if stack_differs or unit.civ.slot in change.renewed_civs:
            changed.add((unit.civ.slot, unit.slot))
    return changed


def _stacks(save: Save) -> dict[Position, list[tuple[int, int]]]:
    """Return the civ and the type of the units on each tile."""
    stacks = defaultdict(list)
    for unit in save.units:
        stacks[unit.position].append((unit.civ.slot, unit.type))
    return {place: sorted(stack) for place, stack in stacks.items()}
