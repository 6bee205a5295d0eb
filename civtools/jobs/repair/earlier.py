"""Mending from an earlier save of the game, which proves whatever play never changes."""

from collections.abc import Iterable

from civformats.history import readable_length
from civtools.common.errors import CivError
from civtools.jobs.check.check import find_faults
from civtools.jobs.check.finding import Finding
from civtools.jobs.check.terrain import fit_numbers, wild_tiles
from civtools.model.geometry import clusters, everywhere
from civtools.model.ids import Terrain
from civtools.model.save import Save
from civtools.paths.nodes import NumberNode
from civtools.paths.tree import Root
from civtools.rules.survey import bare_terrain

# Settlers and global warming turn these into each other. Nothing else about terrain ever changes.
_CHANGEABLE = {
    Terrain.DESERT,
    Terrain.PLAINS,
    Terrain.GRASSLAND,
    Terrain.FOREST,
    Terrain.SWAMP,
    Terrain.JUNGLE,
}
_TERRAIN_CODES = {"tile-range", "terrain-overwritten", "continent-numbers", "city-at-sea"}
_HISTORY_CODES = {"history-broken", "history-range"}
# Logs that part for longer than this are two ways that the game went, after a reload.
_LONGEST_WOUND = 64


def restore(save: Save, earlier: Save, findings: list[Finding]) -> None:
    """Take back from `earlier` what the findings show to be damaged, if it is sound there."""
    _require_same_game(save, earlier)
    codes = {finding.code for finding in findings}
    flawed = {finding.code for finding in find_faults(earlier)}
    if save.has_map and "map-mismatch" not in codes:
        _restore_sites(save, earlier)
        if codes & _TERRAIN_CODES and earlier.has_map and not flawed & _TERRAIN_CODES:
            _restore_terrain(save, earlier)
    if codes & _HISTORY_CODES and not flawed & _HISTORY_CODES:
        _restore_log(save, earlier)
    _restore_fields(save, earlier, (each for each in findings if each.code not in flawed))


def _require_same_game(save: Save, earlier: Save) -> None:
    if earlier.game.map_seed != save.game.map_seed:
        cause = "it is a save of another game: its map has another seed"
    elif earlier.game.turn > save.game.turn:
        cause = f"it is not earlier: it is from turn {earlier.game.turn}, after {save.game.turn}"
    else:
        return
    raise CivError(cause, "bad-argument", file=earlier.path)


def _restore_terrain(save: Save, earlier: Save) -> None:
    """A change that no finding touches may be an edit that was meant, and stays."""
    suspects, _ = fit_numbers(save)
    suspects.update(wild_tiles(save, "terrain"))
    layers = zip(
        everywhere(), *(each.tiles.layer("terrain") for each in (earlier, save)), strict=True
    )
    impossible = [place for place, old, new in layers if old != new and {old, new} - _CHANGEABLE]
    is_surveyed_alike = save.tiles.layer("continent") == earlier.tiles.layer("continent")
    for cluster in clusters(impossible):
        moves_coast = any(save.tiles[at].is_ocean != earlier.tiles[at].is_ocean for at in cluster)
        if suspects.intersection(cluster) or (moves_coast and is_surveyed_alike):
            for place in cluster:
                save.tiles[place].terrain = earlier.tiles[place].terrain
    coasts = ([each == Terrain.OCEAN for each in bare_terrain(one)] for one in (save, earlier))
    if next(coasts) == next(coasts):
        save.tiles.set_layer("continent", earlier.tiles.layer("continent"))
        save.game.continent_size = list(earlier.game.continent_size)
        save.game.ocean_size = list(earlier.game.ocean_size)


def _restore_log(save: Save, earlier: Save) -> None:
    old, log = earlier.history_bytes, bytes(save.game.history)
    wounds = [index for index, byte in enumerate(old) if log[index] != byte]
    mended = (old + log[len(old) :])[: save.game.history_length]
    is_whole = readable_length(mended) == save.game.history_length >= len(old)
    if wounds and wounds[-1] - wounds[0] < _LONGEST_WOUND and is_whole:
        for index in wounds:
            save.game.history[index] = old[index]


def _restore_fields(save: Save, earlier: Save, findings: Iterable[Finding]) -> None:
    for finding in findings:
        match finding.address:
            case ("game", "difficulty" | "human") | ("unit_types", *_):
                was, node = (Root(each).at(*finding.address) for each in (earlier, save))
                if isinstance(was, NumberNode) and isinstance(node, NumberNode):
                    node.write(was.number)


def _restore_sites(save: Save, earlier: Save) -> None:
    for city in (city for city in save.cities if not (city.position.on_map and city.tile.city)):
        was = earlier.cities.get(city.slot)
        site = was.position if was and was.name_id == city.name_id else None
        if site and site.on_map and save.tiles[site].city and not save.cities.at(site):
            city.position = site
