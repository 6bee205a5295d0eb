"""Restoring from a copy of the same save, such as a backup.

The two can also differ by edits or by moves within the turn. So their differences are split into
regions, and a region is restored only if it holds garbage, or if that removes a finding.
"""

from collections.abc import Iterator
from typing import NamedTuple

from civformats.layers import PICTURE_WIDTH
from civtools.analysis.diff.saves import diff_saves
from civtools.common.errors import CivError
from civtools.common.wording import join_some, pluralize
from civtools.save import Save
from civtools.validation.codes import MISALIGNED_CODES
from civtools.validation.finding import Finding, FindingKey
from civtools.validation.offsets import fields_at, offsets_of, runs_of
from civtools.validation.sectors import lost_offsets
from civtools.validation.verify import find_faults

# The turn, the year and the map's seed lie in the first 16 bytes.
_HEADER = range(16)
_SAME_LOG_START = 32
# Stray bytes can equal the ones that they replace. In the MAP, they can cover a rectangle.
_WIDEST_GAP, _WIDEST_MAP_GAP = 32, PICTURE_WIDTH + 32
_SHORTEST_FILL = 8
# Noise changes nearly every byte, in more different ways than a name has letters.
_DENSITY_OF_NOISE, _FLIPS_IN_NOISE = 0.9, 14
# The game's own records. No edit or move changes one of these without changing another field too.
_INTERNAL_FIELDS = frozenset(
    {
        *("units_active", "units_building", "units_lost", "kills", "score", "historian_points"),
        *("continent_attack", "continent_defense", "continent_cities", "continent_policy"),
        *("continent_size", "ocean_size", "continent_sites", "land_paths"),
        *("goal_kind", "goal_weight", "goal_x", "goal_y", "power_graph", "war_graph"),
        *("discoverer", "advance_source", "history", "city_site_x", "city_site_y"),
    }
)


class _Region(NamedTuple):
    """A run of bytes of the SVE, or of pixels of the MAP."""

    in_map: bool
    offsets: range

    def restore(self, save: Save, copy: Save) -> None:
        span = slice(self.offsets.start, self.offsets.stop)
        if self.in_map:
            save.pixels[span] = copy.pixels[span]
        else:
            save.sve[span] = copy.sve[span]


def require_same_game(save: Save, earlier: Save, findings: list[Finding]) -> None:
    """Refuse a save from another game, or a later one. Damaged fields do not count as evidence."""
    is_misaligned = any(finding.code in MISALIGNED_CODES for finding in findings)
    if earlier.edition.layout.size != save.edition.layout.size:
        cause = "this save is from another edition of the game"
    elif is_misaligned or (findings and _is_one_region_apart(save, earlier)):
        return
    elif earlier.game.map_seed != save.game.map_seed and not (
        findings and _logs_start_alike(save, earlier)
    ):
        cause = "this save is from another game: its map has a different seed"
    elif earlier.game.turn > save.game.turn and not _has_damaged_header(save, findings):
        cause = (
            f"this save is not earlier: it is from turn {earlier.game.turn}, "
            f"and the damaged one is from turn {save.game.turn}"
        )
    else:
        return
    raise CivError(cause, "bad-argument", file=earlier.path)


def is_same_turn(save: Save, other: Save, findings: list[Finding]) -> bool:
    """Return whether another save of the game is from the same turn, even if `turn` is damaged."""
    if any(finding.code in MISALIGNED_CODES for finding in findings):
        return is_misaligned_copy(save, other)
    if save.game.turn == other.game.turn or _is_one_region_apart(save, other):
        return True
    has_same_map = save.has_map and other.has_map and save.pixels == other.pixels
    return has_same_map and _has_damaged_header(save, findings)


def is_misaligned_copy(save: Save, copy: Save) -> bool:
    """Return whether an SVE with shifted or converted bytes has another's header or its civs."""
    # Ignore what a text-mode transfer changes: line breaks, and the top bit.
    low_bits = bytes(value & 0x7F for value in range(256))
    damaged = save.padded_variables.translate(low_bits).translate(None, b"\r\n")
    civs_end = copy.edition.layout.members["cities"].offset
    parts = (copy.sve[: _HEADER.stop], copy.sve[_HEADER.stop : civs_end])
    return any(part.translate(low_bits).translate(None, b"\r\n") in damaged for part in parts)


def _logs_start_alike(save: Save, other: Save) -> bool:
    start = other.history_bytes[:_SAME_LOG_START]
    return len(start) == _SAME_LOG_START and save.history_bytes.startswith(start)


def _has_damaged_header(save: Save, findings: list[Finding]) -> bool:
    spans = (offsets_of(save, finding) for finding in findings)
    return any(span and span.start in _HEADER for span in spans)


def _is_one_region_apart(save: Save, other: Save) -> bool:
    return len(_sve_regions(save, other)) == 1


def replace_sve(save: Save, copy: Save) -> str:
    """Replace the whole SVE with the copy's, and return a note that says so."""
    save.sve[:], save.padding = copy.sve, copy.padding
    return "The whole SVE was replaced with the copy's. Any edits made since then are lost."


def restore_from_copy(save: Save, copy: Save, copy_findings: list[Finding]) -> list[str]:
    """Restore each damaged region from a copy, and return notes on what else differs."""
    shared = [finding for finding in copy_findings if finding.severity != "note"]
    known = {finding.key for finding in shared}
    faults = _new_faults(save, known)
    if not faults:
        return []
    notes = []
    if any(finding.code in MISALIGNED_CODES for finding in faults):
        notes.append(replace_sve(save, copy))
    if save.damaged_map and copy.has_map:
        save.take_map(copy)
    # A finding that the copy has too may be worse there, so nothing near it is restored.
    spared = {offset for finding in shared for offset in offsets_of(copy, finding)}
    lost = lost_offsets(save, find_faults(save))
    for run in _sve_regions(save, copy):
        if spared.isdisjoint(run) and (not lost.isdisjoint(run) or _is_garbage(save, copy, run)):
            _Region(False, run).restore(save, copy)

    remaining = _restore_regions(save, copy, known, spared)
    if any(finding.severity == "error" for finding in remaining) and not spared:
        notes += _restore_together(save, copy, known)
    notes += _settle_other_differences(save, copy, spared)
    if save.has_map and copy.has_map and save.pixels == copy.pixels:
        save.take_map(copy)
    return notes


def _is_garbage(save: Save, copy: Save, run: range) -> bool:
    """Return whether a region is filled with one value or with noise, unlike any edit."""
    pairs = [(save.sve[at], copy.sve[at]) for at in run if save.sve[at] != copy.sve[at]]
    is_filled = len(set(save.sve[run.start : run.stop])) == 1 and len(pairs) >= _SHORTEST_FILL
    # New cities and units change many bytes too, but garbage in their tables is always found.
    is_in_records = not {"cities", "units"}.isdisjoint(fields_at(save, run))
    is_dense = len(pairs) >= _DENSITY_OF_NOISE * len(run)
    flips = {new ^ old for new, old in pairs}
    return is_filled or (is_dense and len(flips) >= _FLIPS_IN_NOISE and not is_in_records)


def _new_faults(save: Save, known: set[FindingKey]) -> list[Finding]:
    """Return a save's errors and warnings that are not among the known ones, each key once."""
    faults = {finding.key: finding for finding in find_faults(save) if finding.severity != "note"}
    return [finding for key, finding in faults.items() if key not in known]


def _restore_regions(
    save: Save, copy: Save, known: set[FindingKey], spared: set[int]
) -> list[Finding]:
    """Restore the regions that each remove a finding, and return the findings that remain."""
    faults = _new_faults(save, known)
    suspects = {offset for finding in faults for offset in offsets_of(save, finding)}
    regions = sorted(_regions(save, copy), key=lambda each: suspects.isdisjoint(each.offsets))
    for region in regions:
        if not faults:
            break
        if not region.in_map and not spared.isdisjoint(region.offsets):
            continue
        trial = save.copy()
        region.restore(trial, copy)
        remaining = _new_faults(trial, known)
        if len(remaining) < len(faults):
            region.restore(save, copy)
            faults = remaining
    return faults


def _restore_together(save: Save, copy: Save, known: set[FindingKey]) -> list[str]:
    """Remove errors that several regions cause together: restore the MAP, or else both files."""
    trial = save.copy()
    if copy.has_map:
        trial.take_map(copy)
    if _new_faults(trial, known):
        trial.sve[:] = copy.sve
    if save == trial:
        return []
    save.sve[:] = trial.sve
    save.take_map(trial)
    return ["The damage could not be isolated, so whole files were restored from the copy."]


def _settle_other_differences(save: Save, copy: Save, spared: set[int]) -> list[str]:
    """Restore the remaining differences if no edit or move explains them. Otherwise list them."""
    changes = [
        change
        for change in diff_saves(copy, save).changes
        if change.kind != "leftover" and _INTERNAL_FIELDS.isdisjoint(change.address)
    ]
    if changes:
        paths = join_some(change.path for change in changes)
        fields = pluralize(len(changes), "field")
        return [f"Kept this save's value, not the copy's, in {fields}: {paths}."]
    for region in _regions(save, copy):
        if region.in_map or spared.isdisjoint(region.offsets):
            region.restore(save, copy)
    return []


def _regions(save: Save, copy: Save) -> list[_Region]:
    regions = [_Region(False, run) for run in _sve_regions(save, copy)]
    if save.has_map and copy.has_map:
        runs = runs_of(_differences(save.pixels, copy.pixels), _WIDEST_MAP_GAP)
        regions += [_Region(True, run) for run in runs]
    return regions


def _sve_regions(save: Save, copy: Save) -> list[range]:
    """Return the runs of differing bytes. A stretch filled with one byte value is a single run."""
    runs: list[range] = []
    for run in runs_of(_differences(save.sve, copy.sve), _WIDEST_GAP):
        if runs and len(set(save.sve[runs[-1].stop - 1 : run.start + 1])) == 1:
            runs[-1] = range(runs[-1].start, run.stop)
        else:
            runs.append(run)
    return runs


def _differences(first: bytearray, second: bytearray) -> Iterator[int]:
    if first == second:
        return iter(())
    return (
        offset
        for offset, (one, other) in enumerate(zip(first, second, strict=True))
        if one != other
    )
