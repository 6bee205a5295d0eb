"""Whether the MAP agrees with the SVE."""

from collections.abc import Iterator

from civformats.layers import LAYERS
from civformats.sve import CONTINENTS
from civtools.common.wording import counted
from civtools.jobs.check.findings import Finding
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import Save

# The game's own bugs leave a few loose ends, mostly on one side. Another turn's MAP leaves many
# on both: the real saves 9 turns apart differ in almost half of their places.
_FEWEST_ON_EACH_SIDE = 2
_FEWEST_IN_ALL = 5
_SHARE_OF_PLACES = 0.15


def _flagged(save: Save, layer: str, flag: str) -> set[Position]:
    mask = LAYERS[layer].field.parts[flag].mask
    pixels = save.tiles.layer(layer)
    return {Position.of_index(index) for index, value in enumerate(pixels) if value & mask}


def verify_tiles(save: Save) -> Iterator[Finding]:
    if not save.has_map:
        return
    for layer, legal in (("terrain", set(tables.TERRAIN)), ("continent", set(range(CONTINENTS)))):
        pixels = save.tiles.layer(layer)
        if not legal.issuperset(pixels):
            wild = [index for index, value in enumerate(pixels) if value not in legal]
            first = Position.of_index(wild[0])
            example = f"first {pixels[wild[0]]} at {first}"
            message = f"Unknown {layer} on {counted(len(wild), 'tile')}, {example}"
            yield Finding("tile-range", ("tiles", str(first), layer), message)


def verify_map(save: Save) -> Iterator[Finding]:
    if save.damaged_map:
        message = f"The MAP is damaged, so only the SVE was checked: {save.damaged_map.cause}"
        yield Finding("unreadable", ("game", "has_map"), message)
        return
    if not save.has_map:
        yield Finding("no-map", ("game", "has_map"), "There is no MAP, so only the SVE was checked")
        return
    cities = {city.position: city for city in save.cities if city.position.on_map}
    units: dict[Position, list[int]] = {}
    for unit in save.units:
        if unit.position.on_map:
            units.setdefault(unit.position, []).append(unit.civ.slot)
    city_tiles, flags = _flagged(save, "works", "city"), _flagged(save, "occupier", "unit_flag")

    sve_only = len(cities.keys() - city_tiles) + len(units.keys() - flags)
    map_only = len(city_tiles - cities.keys()) + len(flags - units.keys())
    many = max(_FEWEST_IN_ALL, _SHARE_OF_PLACES * (len(cities) + len(units)))
    if min(sve_only, map_only) >= _FEWEST_ON_EACH_SIDE and sve_only + map_only >= many:
        message = (
            f"The MAP belongs to another game or turn: it lacks {sve_only} of the SVE's cities and "
            f"stacks, and shows {map_only} that the SVE lacks"
        )
        yield Finding("map-mismatch", ("game", "turn"), message)
        return

    for position, city in cities.items():
        marked = city.tile.occupier_slot
        if position not in city_tiles:
            message = f"{city.title} is not on the map at {position}"
            yield Finding("city-without-tile", ("tiles", str(position), "city"), message)
        elif marked != city.owner and save.civs.get(city.owner):
            owners = f"{save.civs[city.owner].title}, but marked for the {save.civs[marked].title}"
            message = f"{city.title} is owned by the {owners}"
            yield Finding("city-mark", ("tiles", str(position), "occupier"), message)
    for position in sorted(city_tiles - cities.keys()):
        message = f"The map shows a city at {position}, and there is none"
        yield Finding("tile-without-city", ("tiles", str(position), "city"), message)
    for position in sorted(flags - units.keys()):
        message = f"The map shows a unit at {position}, and there is none"
        yield Finding("ghost-flag", ("tiles", str(position), "occupier"), message)
    for position, civs in units.items():
        marked_right = position in cities or save.tiles[position].occupier_slot in civs
        if position not in flags or not marked_right:
            message = (
                f"The map does not show the {save.civs[civs[0]].possessive} unit at {position}"
            )
            yield Finding("missing-flag", ("tiles", str(position), "occupier"), message)
