"""Running all verifiers on a save, and tracing their findings to a shared cause."""

from civformats.corruption import describe_shift, describe_text_mode
from civtools.model.save import SaveData
from civtools.validation import (
    cross_checks,
    endings,
    hazards,
    ranges,
    records,
    terrain,
    world,
)
from civtools.validation.cross_checks import CODES_OF_OTHER_WRITERS
from civtools.validation.finding import Finding
from civtools.validation.sectors import Sector, find_lost_sectors, sector_holding

VERIFIERS = (
    cross_checks.verify_writer,
    ranges.verify_game,
    ranges.verify_unit_types,
    ranges.verify_civs,
    ranges.verify_cities,
    ranges.verify_units,
    ranges.verify_history,
    *cross_checks.VERIFIERS,
    endings.verify_playable,
    endings.verify_rivals,
    endings.verify_date,
    endings.verify_landings,
    records.verify_stacks,
    records.verify_nations,
    records.verify_names,
    records.verify_citizens,
    terrain.verify_terrain,
    world.verify_map,
    hazards.verify_masks,
    hazards.verify_library,
    hazards.verify_capacity,
    hazards.verify_pollution,
)

_FROM_CITIES_OR_UNITS = {
    "map-mismatch",
    "human-lost",
    "idle-civ",
    "active-mask",
    "game-ending",
    "city-mark",
    "missing-flag",
    "unit-adrift",
    "unit-home",
}
# For each field, the codes whose verifiers read it but report a different path.
_READ_BY = {
    "units": _FROM_CITIES_OR_UNITS | {"ghost-flag", "ring-broken", "ring-mixed", "units-full"},
    "cities": _FROM_CITIES_OR_UNITS
    | {
        "city-without-tile",
        "tile-without-city",
        "city-unexplored",
        "city-position",
        "city-name",
        "city-route",
        "city-workers",
        "wonder-site",
        "barbarian-library",
        "cities-full",
    },
    "unit_types": {"unit-adrift", "unit-type-range"},
    "active_mask": {"civ-tribe", "civ-range", "civ-rates", "idle-civ", "advance-mismatch"},
    "explored": {"city-unexplored"},
    "history": {"history-broken", "history-range", "tribe-mask", "destroyed-twice"},
    "tribe": {"tribe-mask"},
    "advance_source": {"tribe-mask", "advance-mismatch"},
    "advance_count": {"advance-mismatch"},
    "advances": {"destroyed-library"},
    "science_rate": {"civ-rates"},
    "continent_size": {"continent-numbers"},
    "ocean_size": {"continent-numbers"},
    "spaceship": {"spaceship-empty"},
    "spaceship_flags": {"spaceship-empty", "never-ends"},
}


def find_faults(save: SaveData) -> list[Finding]:
    """Return a save's damage and hazards, without the slower search for notes."""
    if whole_file := _whole_file_damage(save):
        return [whole_file]
    found = [finding for verify in VERIFIERS for finding in verify(save)]
    return _with_causes(save, found)


def _whole_file_damage(save: SaveData) -> Finding | None:
    """Return damage that makes all other findings meaningless, or None."""
    if save.is_windows:
        # A coded file with such damage cannot be opened at all.
        return None
    data, layout = save.sve_bytes(), save.edition.layout
    for code, describe in (("text-mode", describe_text_mode), ("bytes-shifted", describe_shift)):
        if cause := describe(data, layout):
            return Finding(code, ("game",), f"The SVE is corrupted: {cause}")
    return None


def is_damaged(save: SaveData) -> bool:
    """Return whether a save has an error."""
    return any(finding.severity == "error" for finding in find_faults(save))


def _with_causes(save: SaveData, findings: list[Finding]) -> list[Finding]:
    """Add lost sectors to a save's findings, and set each finding's cause, if it has one."""
    lost = list(find_lost_sectors(save, findings))
    writer = next((each for each in findings if each.code == "other-writer"), None)

    def cause_of(finding: Finding) -> Finding | None:
        if writer and finding.code in CODES_OF_OTHER_WRITERS:
            return writer
        return _lost_sector_behind(finding, save, lost)

    traced = [finding._replace(cause=cause_of(finding)) for finding in findings]
    return [cause for _, cause in lost] + traced


def _lost_sector_behind(
    finding: Finding, save: SaveData, lost: list[tuple[Sector, Finding]]
) -> Finding | None:
    if not lost:
        return None
    own = sector_holding(save, finding)
    for sector, cause in lost:
        if own and own.number == sector.number:
            return cause
    for sector, cause in lost:
        if any(finding.code in _READ_BY.get(field, ()) for field in sector.fields):
            return cause
    return None
