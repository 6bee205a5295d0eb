"""Restoring from a save of an earlier turn, which has whatever play cannot have changed since."""

from civformats.history import readable_length
from civtools.editing.repair.conflicts import comes_of_a_lost_sector
from civtools.editing.repair.unchanged import UnchangedBytes
from civtools.model.geometry import Position, clusters, everywhere
from civtools.model.ids import Terrain
from civtools.rules.survey import bare_terrain
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN
from civtools.save import Save
from civtools.validation.codes import MISALIGNED_CODES
from civtools.validation.finding import Finding
from civtools.validation.offsets import runs_of, suspect_offsets
from civtools.validation.sectors import (
    find_lost_sectors,
    lost_offsets,
    sector_finding,
    sectors_of,
)
from civtools.validation.terrain import fit_numbers, wild_tiles

_TERRAIN_CODES = {"tile-range", "terrain-overwritten", "continent-numbers", "city-at-sea"}
# Stray bytes can equal the ones that they replace, as zeros do in small numbers.
_WIDEST_GAP = 8


def restore_damaged_fields(
    save: Save, earlier: Save, findings: list[Finding], earlier_findings: list[Finding]
) -> None:
    """Restore what the findings show to be damaged outside lost sectors, if it cannot have changed.

    A difference that no finding touches may be a mod or an edit, and is kept.
    """
    codes = {finding.code for finding in findings}
    if codes & MISALIGNED_CODES:
        return
    lost = lost_offsets(save, findings)
    original = bytes(save.sve)
    _restore_runs(save, UnchangedBytes(save, earlier, earlier_findings, lost), findings)
    if save.has_map and "map-mismatch" not in codes:
        _restore_sites(save, earlier)
        has_good_terrain = _TERRAIN_CODES.isdisjoint(each.code for each in earlier_findings)
        if codes & _TERRAIN_CODES and earlier.has_map and has_good_terrain:
            _restore_terrain(save, earlier)
    # Lost sectors are restored last, so that they are still found until then.
    for offset in lost:
        save.sve[offset] = original[offset]


def _restore_runs(save: Save, unchanged: UnchangedBytes, findings: list[Finding]) -> None:
    """Restore each run of differing bytes that touches an error, unless that shortens the log."""
    damaged: set[int] = set()
    for finding in findings:
        if finding.severity == "error" and not comes_of_a_lost_sector(finding):
            damaged.update(_offsets_to_restore(save, finding))
    usable = unchanged.certain | (unchanged.likely & damaged)
    differing = (offset for offset in usable if save.sve[offset] != unchanged.sve[offset])
    restored = save.copy()
    for run in runs_of(differing, _WIDEST_GAP):
        if not damaged.isdisjoint(run):
            for offset in usable.intersection(run):
                restored.sve[offset] = unchanged.sve[offset]
    if readable_length(restored.history_bytes) >= readable_length(save.history_bytes):
        save.sve[:] = restored.sve


def _offsets_to_restore(save: Save, finding: Finding) -> range:
    """Return the suspect bytes, widened to the fields that are usually damaged along with them."""
    members = save.edition.layout.members
    match finding.address:
        case ("civs", _, "leader" | "name" | "adjective"):
            return range(members["leader"].offset, members["treasury"].offset)
        case ("game", "turn" | "human"):
            return range(members["leader"].offset)
        case _:
            return suspect_offsets(save, finding)


def restore_lost_sectors(
    save: Save,
    earlier: Save,
    findings: list[Finding],
    earlier_findings: list[Finding],
    is_copy: bool,
) -> dict[Finding, set[int]]:
    """Restore all that the lost sectors held of unchanged fields. A copy restores them whole.

    Return each lost sector's finding, with the offsets that stay lost.
    """
    if any(finding.code in MISALIGNED_CODES for finding in findings):
        return {}
    sectors = {finding: sector for sector, finding in find_lost_sectors(save, findings)}
    # Zeros or noise can be normal in a sector, so only the earlier save shows that it was lost.
    suspects = [
        sector
        for sector in sectors_of(save)
        if (sector.is_blank or sector.is_noise) and sector not in sectors.values()
    ]
    offsets = {offset for sector in (*sectors.values(), *suspects) for offset in sector.offsets}
    unchanged = UnchangedBytes(save, earlier, earlier_findings, offsets)
    for sector in suspects:
        if unchanged.contradicts(sector.offsets):
            finding = sector_finding(sector, "sector-overwritten", "contradict the earlier save")
            sectors[finding] = sector

    source = earlier.sve if is_copy else unchanged.sve
    certain = offsets if is_copy else unchanged.certain
    still_lost = {}
    for finding, sector in sectors.items():
        for offset in (certain | unchanged.likely).intersection(sector.offsets):
            save.sve[offset] = source[offset]
        still_lost[finding] = set(sector.offsets) - certain
    return still_lost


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
