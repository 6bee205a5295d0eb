"""Repairs to the terrain, and to the data that is derived from it."""

from civformats.layers import LAYERS
from civtools.analysis.world import FirstWorld, changed_places, find_first_world
from civtools.editing import tiles
from civtools.editing.terrain import Painter
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.save import Tile
from civtools.rules import survey
from civtools.rules.counters import refresh_counters
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN, could_become
from civtools.save import Save
from civtools.validation.finding import Finding
from civtools.validation.terrain import invalid_tiles

_NO_TERRAIN = 0
# A stray byte can equal the one that it replaces, so damage has gaps of up to three tiles.
_WITHIN_THREE_TILES = slice(None)


def renumber(save: Save, finding: Finding) -> None:
    """Number the continents, if their stored sizes match the coasts or they have no numbers."""
    if finding.cause and not any(save.tiles.layer("continent")):
        Painter(save).finish(everything=True)
        # A program that does not store continents does not maintain the counters either.
        refresh_counters(save)
        return
    fresh = save.copy()
    survey.number_continents(fresh)
    if fresh.sve == save.sve:
        save.tiles.set_layer("continent", fresh.tiles.layer("continent"))


def clear_improvement(save: Save, finding: Finding) -> None:
    """Clear irrigation or a mine on the wrong terrain, unless the player saw it there."""
    _, place, layer, work = finding.address
    tile = save.tiles[str(place)]
    if not tile.seen_works & LAYERS[str(layer)].field.parts[work].mask:
        tiles.set_improvement(tile, str(work), False)


def restore_from_seed(save: Save) -> None:
    """Restore overwritten terrain from the map's seed, if the rest of the map matches that seed.

    A tile that was changed in play could have been anything, so it is left as unknown terrain.
    """
    unknown = set(invalid_tiles(save, "terrain"))
    first = find_first_world(save) if unknown else None
    if first is None:
        return
    unexplained = {
        place
        for place in changed_places(save, first)
        if not _was_changed_in_play(save.tiles[place], first)
    }
    damaged = _connected_to(unknown, unexplained)
    if damaged != unexplained or not _survey_fits(save, first, damaged):
        return
    for place in damaged:
        tile = save.tiles[place]
        original = first.terrain[place.index_in_layer]
        if not (tile.is_touched and original in CHANGEABLE_TERRAIN):
            tile.terrain = original
        elif place not in unknown:
            tile.terrain = _NO_TERRAIN


def _was_changed_in_play(tile: Tile, first: FirstWorld) -> bool:
    original = first.terrain[tile.position.index_in_layer]
    if not tile.is_touched:
        return False
    if tile.save.game.warming_count:
        return {original, tile.terrain} <= CHANGEABLE_TERRAIN
    return tile.terrain in could_become(original)


def _connected_to(start: set[Position], places: set[Position]) -> set[Position]:
    """Return the `places` that can be reached from `start` in short steps."""
    reached = set(start)
    edge = set(start)
    while edge:
        nearby = {each for place in edge for each in place.around(_WITHIN_THREE_TILES)}
        edge = (nearby & places) - reached
        reached |= edge
    return reached


def _survey_fits(save: Save, first: FirstWorld, damaged: set[Position]) -> bool:
    """Return whether the stored survey matches the original world, so no editor has changed it."""
    trial = save.copy()
    trial.tiles.set_layer("terrain", first.terrain)
    survey.number_continents(trial)
    if trial.tiles.layer("continent") != save.tiles.layer("continent"):
        return False
    affected = {each for place in damaged for each in place.around(CITY_AREA)}
    return not survey.score_sites(trial, affected)
