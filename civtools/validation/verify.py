"""Running all verifiers on a save."""

from civformats.corruption import describe_shift, describe_text_mode
from civtools.model.save import SaveData
from civtools.validation import (
    cities,
    civs,
    cross_checks,
    endings,
    hazards,
    ranges,
    stacks,
    terrain,
    world,
    writer,
)
from civtools.validation.causes import with_causes
from civtools.validation.finding import Finding

VERIFIERS = (
    writer.verify_writer,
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
    stacks.verify_rings,
    civs.verify_nations,
    cities.verify_names,
    cities.verify_citizens,
    terrain.verify_terrain,
    world.verify_map,
    hazards.verify_masks,
    hazards.verify_library,
    hazards.verify_room,
    hazards.verify_pollution,
)


def find_faults(save: SaveData) -> list[Finding]:
    """Look for damage and hazards alone, without the slower search for what is merely of note."""
    if whole_file := _whole_file_damage(save):
        return [whole_file]
    found = [finding for verify in VERIFIERS for finding in verify(save)]
    return list(with_causes(save, found))


def _whole_file_damage(save: SaveData) -> Finding | None:
    """Return damage that makes all other findings meaningless, or None."""
    data, layout = save.sve_bytes(), save.edition.layout
    for code, describe in (("text-mode", describe_text_mode), ("bytes-shifted", describe_shift)):
        if cause := describe(data, layout):
            return Finding(code, ("game",), f"The SVE is corrupted: {cause}")
    return None


def is_damaged(save: SaveData) -> bool:
    """Return whether a save has an error."""
    return any(finding.severity == "error" for finding in find_faults(save))
