"""Mending from an earlier save of the game, which proves whatever play never changes."""

from civformats.history import readable_length
from civtools.analysis.check.check import find_faults
from civtools.analysis.check.finding import Finding
from civtools.analysis.check.sectors import SECTOR_SIZE, Sector, find_lost_sectors
from civtools.analysis.check.terrain import fit_numbers, wild_tiles
from civtools.common.errors import CivError
from civtools.editing.repair.doubts import comes_of_a_lost_sector
from civtools.model.geometry import Position, clusters, everywhere
from civtools.model.ids import Terrain
from civtools.model.save import Save
from civtools.rules.survey import bare_terrain
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN

_TERRAIN_CODES = {"tile-range", "terrain-overwritten", "continent-numbers", "city-at-sea"}
_HISTORY_CODES = {"history-broken", "history-range"}
# Logs that part for longer than this are two ways that the game went, after a reload.
_LONGEST_DAMAGE = 64
# Stray bytes can equal the ones that they replace, as zeros do in small numbers.
_WIDEST_GAP = 8


def restore(save: Save, earlier: Save, findings: list[Finding]) -> None:
    """Take back from `earlier` what the findings show to be damaged, if it is sound there."""
    _require_same_game(save, earlier)
    codes = {finding.code for finding in findings}
    flawed = {finding.code for finding in find_faults(earlier)}
    _restore_from_copy(save, earlier, findings)
    if save.has_map and "map-mismatch" not in codes:
        _restore_sites(save, earlier)
        if codes & _TERRAIN_CODES and earlier.has_map and not flawed & _TERRAIN_CODES:
            _restore_terrain(save, earlier)
    lost = [sector for sector, _ in find_lost_sectors(save, find_faults(save))]
    if codes & _HISTORY_CODES and not flawed & _HISTORY_CODES:
        _restore_log(save, earlier, lost)
    if "unit-type-range" not in flawed:
        _restore_unit_types(save, earlier, findings, lost)
    for finding in findings:
        if finding.code not in flawed and not comes_of_a_lost_sector(finding):
            _restore_setting(save, earlier, finding)


def _restore_from_copy(save: Save, earlier: Save, findings: list[Finding]) -> None:
    """Take lost sectors back whole, if the earlier save equals this one everywhere else."""
    mended = bytearray(save.sve)
    for sector, _ in find_lost_sectors(save, findings):
        span = slice(sector.offsets.start, sector.offsets.stop)
        mended[span] = earlier.sve[span]
    if mended == earlier.sve:
        save.sve[:] = mended


def _require_same_game(save: Save, earlier: Save) -> None:
    if _differ_only_in_first_sector(save, earlier):
        # That sector holds the seed and the turn.
        return
    if earlier.edition.layout.size != save.edition.layout.size:
        cause = "it is a save of another edition of the game"
    elif earlier.game.map_seed != save.game.map_seed:
        cause = "it is a save of another game: its map has another seed"
    elif earlier.game.turn > save.game.turn:
        cause = f"it is not earlier: it is from turn {earlier.game.turn}, after {save.game.turn}"
    else:
        return
    raise CivError(cause, "bad-argument", file=earlier.path)


def _differ_only_in_first_sector(save: Save, earlier: Save) -> bool:
    is_lost = any(sector.number == 0 for sector, _ in find_lost_sectors(save, find_faults(save)))
    return is_lost and save.sve[SECTOR_SIZE:] == earlier.sve[SECTOR_SIZE:]


def _restore_terrain(save: Save, earlier: Save) -> None:
    """Take back damaged terrain. A change that no finding touches may be meant, and stays."""
    suspects, _ = fit_numbers(save)
    suspects.update(wild_tiles(save, "terrain"))
    layers = zip(
        everywhere(), *(each.tiles.layer("terrain") for each in (earlier, save)), strict=True
    )
    impossible = [
        place for place, old, new in layers if old != new and {old, new} - CHANGEABLE_TERRAIN
    ]
    is_surveyed_alike = save.tiles.layer("continent") == earlier.tiles.layer("continent")
    for cluster in clusters(impossible):
        moves_coast = any(save.tiles[at].is_ocean != earlier.tiles[at].is_ocean for at in cluster)
        if suspects.intersection(cluster) or (moves_coast and is_surveyed_alike):
            for place in cluster:
                save.tiles[place].terrain = earlier.tiles[place].terrain
    if _sea_of(save) == _sea_of(earlier):
        save.tiles.set_layer("continent", earlier.tiles.layer("continent"))
        save.game.continent_size = list(earlier.game.continent_size)
        save.game.ocean_size = list(earlier.game.ocean_size)


def _sea_of(save: Save) -> list[bool]:
    return [terrain == Terrain.OCEAN for terrain in bare_terrain(save)]


def _restore_log(save: Save, earlier: Save, lost: list[Sector]) -> None:
    """Take back the damaged entries, if the whole log can then be read."""
    old, log = earlier.history_bytes, bytes(save.game.history)
    mended = (old + log[len(old) :])[: save.game.history_length]
    if not readable_length(mended) == save.game.history_length >= len(old):
        return
    in_lost_sectors: set[int] = set()
    for sector in lost:
        if sector.part_of("history") and not sector.lies_within("history", "history"):
            return
        in_lost_sectors.update(sector.part_of("history"))
    damaged = [index for index, byte in enumerate(old) if log[index] != byte]
    elsewhere = [index for index in damaged if index not in in_lost_sectors]
    if not elsewhere or elsewhere[-1] - elsewhere[0] < _LONGEST_DAMAGE:
        for index in damaged:
            save.game.history[index] = old[index]


def _restore_unit_types(
    save: Save, earlier: Save, findings: list[Finding], lost: list[Sector]
) -> None:
    """Take back each damaged unit type whole, with the bytes that the damage spilled onto.

    A change to another type may be a mod that was meant, and stays.
    """
    start, table, _ = save.edition.layout.members["unit_types"]
    damaged: set[int] = set()
    for finding in findings:
        if finding.code == "unit-type-range":
            first = int(finding.address[1]) * table.item.size
            damaged.update(range(first, first + table.item.size))
    for sector in lost:
        damaged.update(sector.part_of("unit_types"))
    differing = [at for at in range(table.size) if save.sve[start + at] != earlier.sve[start + at]]
    for at in (*differing, *reversed(differing)):
        if not damaged.isdisjoint(range(at - _WIDEST_GAP, at + _WIDEST_GAP + 1)):
            damaged.add(at)
    # Mending a part of a lost sector would hide that the rest of it is lost.
    for sector in lost:
        if not sector.lies_within("unit_types", "unit_types"):
            damaged.difference_update(sector.part_of("unit_types"))
    for at in damaged:
        save.sve[start + at] = earlier.sve[start + at]


def _restore_setting(save: Save, earlier: Save, finding: Finding) -> None:
    match finding.code, finding.address:
        case "game-range", ("game", "difficulty" | "opponents" as field):
            setattr(save.game, field, getattr(earlier.game, field))
        case "human-range", _:
            save.game.human = earlier.game.human


def _restore_sites(save: Save, earlier: Save) -> None:
    """Put a city that has lost its tile back where the earlier save has it, if the map agrees."""
    for city in save.cities:
        was = earlier.cities.get(city.slot)
        if was is None or was.name_id != city.name_id or _is_city_tile(save, city.position):
            continue
        if _is_city_tile(save, was.position) and not save.cities.at(was.position):
            city.position = was.position


def _is_city_tile(save: Save, place: Position) -> bool:
    return place.on_map and save.tiles[place].city
