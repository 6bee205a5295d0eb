"""Checking the terrain against its continent numbers and its improvements."""

from collections import Counter
from collections.abc import Iterator

from civformats.sve import CONTINENTS, HEIGHT, WIDTH
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.geometry import Position, bounds, clusters, rectangle
from civtools.model.ids import Terrain
from civtools.model.prices import VALID_TERRAINS
from civtools.model.save import SaveData
from civtools.rules import survey
from civtools.validation.finding import Finding

_POLAR = (Terrain.ARCTIC, Terrain.TUNDRA, Terrain.OCEAN)
_LEGAL = {"terrain": {*tables.TERRAIN}, "continent": {*range(CONTINENTS)}}


def invalid_tiles(save: SaveData, layer: str) -> list[Position]:
    """Return the tiles that have an invalid terrain type or continent number."""
    return save.tiles.where(layer, lambda value: value not in _LEGAL[layer])


def verify_terrain(save: SaveData) -> Iterator[Finding]:
    """Find terrain that is overwritten, or does not match its continents or improvements."""
    if not save.has_map:
        return
    for layer in _LEGAL:
        if invalid := invalid_tiles(save, layer):
            example = f"the first is {getattr(save.tiles[invalid[0]], layer)} at {invalid[0]}"
            message = f"Unknown {layer} on {pluralize(len(invalid), 'tile')}; {example}"
            yield Finding("tile-range", ("tiles", str(invalid[0]), layer), message)
    mismatches, sizes_fit = compare_continents(save)
    for first, last in _overwritten_areas(save, mismatches):
        area = set(rectangle(first, last))
        # Wrong numbers that result from the same damage do not need a second finding.
        mismatches = {
            each for group in clusters(mismatches) if area.isdisjoint(group) for each in group
        }
        sizes_fit = True
        message = f"The terrain of {len(area)} tiles, from {first} to {last}, looks overwritten"
        yield Finding("terrain-overwritten", ("tiles", f"{first}:{last}", "terrain"), message)
    if mismatches:
        where = f"on {pluralize(len(mismatches), 'tile')}, starting at {min(mismatches)}"
        message = (
            f"The continent numbers do not match the coastline {where}. "
            "This affects how a civil war splits a civ"
        )
        yield Finding("continent-numbers", ("tiles", str(min(mismatches)), "continent"), message)
    elif not sizes_fit:
        message = "The sizes of the continents and seas do not match the coastline"
        yield Finding("continent-numbers", ("game", "continent_size"), message)
    yield from _verify_improvements(save)


def compare_continents(save: SaveData) -> tuple[set[Position], bool]:
    """Return the tiles that have the wrong continent number, and whether the stored sizes match.

    The order of the numbers is harmless, so it is not compared with a fresh numbering.
    """
    bare, numbers = survey.bare_terrain(save), save.tiles.layer("continent")
    mismatches: set[Position] = set()
    sizes_fit = True
    for of_sea, sizes in ((False, save.game.continent_size), (True, save.game.ocean_size)):
        taken: set[int] = set()
        for region in survey.find_regions(bare, of_sea):
            found = b"".join(numbers[run] for run in region)
            own = Counter(found).most_common(1)[0][0]
            is_uniform = found.count(own) == len(found)
            is_borrowed = own in taken or own == 0
            if is_borrowed or not is_uniform:
                mismatches |= {
                    Position.of_index(index)
                    for run in region
                    for index in range(run.start, run.stop)
                    if is_borrowed or numbers[index] != own
                }
            if own < survey.LAST_NUMBER:
                taken.add(own)
                sizes_fit &= sizes[own] == len(found)
    return mismatches, sizes_fit


def _overwritten_areas(
    save: SaveData, mismatches: set[Position]
) -> Iterator[tuple[Position, Position]]:
    """Find rectangles of stray bytes. Most are valid terrain types, but in impossible places."""
    unknown = set(invalid_tiles(save, "terrain"))
    if not unknown:
        return
    poles = (Position(x, y) for x in range(WIDTH) for y in (0, HEIGHT - 1))
    thawed = {place for place in poles if save.tiles[place].terrain not in _POLAR}
    # A bay that the damage has cut off has the wrong number too, but its terrain is intact.
    risen = {place for place in mismatches if not save.tiles[place].is_ocean}
    for cluster in clusters(unknown | risen | thawed):
        if unknown.intersection(cluster) and not unknown.issuperset(cluster):
            yield bounds(cluster)


def _verify_improvements(save: SaveData) -> Iterator[Finding]:
    terrain = save.tiles.layer("terrain")
    for work, grounds in VALID_TERRAINS.items():
        for place in save.tiles.flagged("works", work):
            if (ground := terrain[place.y * WIDTH + place.x]) not in grounds:
                name = tables.TERRAIN.get(ground, "unknown terrain")
                message = f"Tile {place} has {work} on {name}, which can reduce its yield to zero"
                yield Finding("works-terrain", ("tiles", str(place), "works", work), message)
