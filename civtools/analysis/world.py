"""A save's world as it was in 4000 BC, and what has changed since."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from operator import eq, or_
from typing import Any, NamedTuple

from civtools.analysis.sites import Site, best_free_sites, site_table
from civtools.common.errors import OutOfRangeError
from civtools.common.results import fields_of
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    Paragraph,
    Section,
    Span,
    Table,
    Text,
)
from civtools.output.result import Result, view
from civtools.rules.world.draft import Draft, WorldSettings
from civtools.rules.world.generator import STAGES, raise_land, run_rivers
from civtools.rules.world.settings import setting_names
from civtools.save import Save

_LEVELS = range(3)
_FIRST_LATE_STAGE = STAGES.index(run_rivers)
# The only terrain that the late stages add.
_LATE_TERRAINS = bytes([Terrain.RIVER, Terrain.JUNGLE, Terrain.ARCTIC, Terrain.TUNDRA])
# On Earth or an unrelated map, less than a fifth of a generated world's land matches.
_SMALLEST_SHARE_THAT_FITS = 0.5


class FirstWorld(NamedTuple):
    """A world as the game generated it: its settings, and its terrain, row by row."""

    settings: WorldSettings
    terrain: bytes


class ChangedTile(NamedTuple):
    """A tile whose terrain has changed since 4000 BC. The game marks every tile that it changes."""

    position: Position
    was: str
    now: str
    marked_by_play: bool


def find_first_world(save: Save) -> FirstWorld | None:
    """Return the world from the save's seed that best matches its map, or None if none does."""
    terrain = save.tiles.layer("terrain")
    land, heights = _likeliest_land(save.game.map_seed, terrain)
    drafts = {}
    for temperature, climate, age in product(_LEVELS, repeat=3):
        settings = WorldSettings(land, temperature, climate, age)
        drafts[settings] = heights.copy()
        for stage in STAGES[1:_FIRST_LATE_STAGE]:
            stage(drafts[settings], settings)
    best = _best_finished_world(drafts, terrain)
    raised = [index for index, height in enumerate(heights.tiles) if height]
    unchanged = sum(best.terrain[index] == terrain[index] for index in raised)
    if unchanged < _SMALLEST_SHARE_THAT_FITS * len(raised):
        return None
    return best


def _best_finished_world(drafts: dict[WorldSettings, Draft], terrain: bytes) -> FirstWorld:
    """Return the best match, or the first of several. Rivers are slow, so few drafts get them."""
    is_late = [each in _LATE_TERRAINS for each in terrain]
    most_matches = {
        settings: sum(map(or_, map(eq, draft.tiles, terrain), is_late))
        for settings, draft in drafts.items()
    }
    matches: dict[WorldSettings, int] = {}
    for settings in sorted(drafts, key=most_matches.__getitem__, reverse=True):
        if most_matches[settings] < max(matches.values(), default=0):
            break
        for stage in STAGES[_FIRST_LATE_STAGE:]:
            stage(drafts[settings], settings)
        matches[settings] = sum(map(eq, drafts[settings].tiles, terrain))
    best = max(sorted(matches), key=matches.__getitem__)
    return FirstWorld(best, bytes(drafts[best].tiles))


def _likeliest_land(seed: int, terrain: bytes) -> tuple[int, Draft]:
    """Return the land setting whose coasts match best. Later stages barely change the coasts."""
    is_land = [each != Terrain.OCEAN for each in terrain]
    drafts = {land: Draft(seed) for land in _LEVELS}
    for land, draft in drafts.items():
        raise_land(draft, WorldSettings(land=land))
    best = max(drafts, key=lambda land: sum(map(eq, map(bool, drafts[land].tiles), is_land)))
    return best, drafts[best]


def changed_places(save: Save, first: FirstWorld) -> list[Position]:
    """Return the tiles whose terrain differs from the generated world, row by row."""
    pairs = enumerate(zip(first.terrain, save.tiles.layer("terrain"), strict=True))
    return [Position.of_index(index) for index, (was, now) in pairs if was != now]


@dataclass(frozen=True)
class World(Result):
    """The origin of a save's world. `settings` is None if no generated world matches it.

    `rows` are the tiles that have changed since 4000 BC. `sites` are the best free city sites.
    """

    seed: int
    settings: WorldSettings | None
    rows: list[ChangedTile]
    sites: list[Site]
    is_windows: bool = False

    def to_json(self) -> dict[str, Any]:
        """Return the world as JSON data, with its changed tiles as `[x, y]`."""
        world = {
            "seed": self.seed,
            "settings": self.settings._asdict() if self.settings else None,
            "changed": [list(row.position) for row in self.rows],
        }
        return {
            "world": world,
            "changes": [fields_of(row) | {"position": str(row.position)} for row in self.rows],
            "sites": [fields_of(site) | {"position": str(site.position)} for site in self.sites],
        }


def world_of(save: Save) -> World:
    """Return a save's original world, the changes to it, and its best city sites."""
    try:
        sites = best_free_sites(save)
    except OutOfRangeError:
        # Unknown terrain has no score. It is listed among the changes.
        sites = []
    first = find_first_world(save)
    if first is None:
        return World(save.game.map_seed, None, [], sites, save.is_windows)
    rows = [_changed_tile(save, first, place) for place in changed_places(save, first)]
    return World(save.game.map_seed, first.settings, rows, sites)


def _changed_tile(save: Save, first: FirstWorld, place: Position) -> ChangedTile:
    tile = save.tiles[place]
    was = tables.TERRAIN[first.terrain[place.index_in_layer]]
    now = tables.TERRAIN.get(tile.terrain, "unknown terrain")
    return ChangedTile(place, was, now, tile.is_touched)


@view
def _world(world: World) -> Document:
    if world.settings is None and world.is_windows:
        yield Headline(f"The world of seed {world.seed} cannot be recovered")
        yield Paragraph("The Windows game has another random generator.")
    elif world.settings is None:
        yield Headline(f"This map was not generated from its seed ({world.seed})")
        yield Paragraph("It is Earth, or it was made or changed with an editor.")
    else:
        changed = pluralize(len(world.rows), "tile") if world.rows else "no tiles"
        yield Headline(f"World seed {world.seed}: {changed} changed since 4000 BC")
        names = setting_names(world.settings)
        yield Fields([(name.capitalize(), value) for name, value in names.items()])
    if world.rows:
        counts = Counter((row.was, row.now) for row in world.rows).most_common()
        yield Table(("Was", "Now", "Tiles"), [[*change, count] for change, count in counts])
        yield Details("Changed tiles", [change_table(world)])
    if world.sites:
        yield Section("The best free city sites", site_table(world.sites))


def change_table(world: World) -> Table:
    """Return every tile that has changed since 4000 BC."""
    rows: list[list[Text]] = [
        [Span(str(place), places=[place]), was, now, is_marked]
        for place, was, now, is_marked in world.rows
    ]
    return Table(("At", "Was", "Now", "Marked by play"), rows)
