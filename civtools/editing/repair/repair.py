"""The `repair` function and its result: applying the fixes, and reporting what is left."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from civtools.analysis.check.findings import FindingGroup, Findings
from civtools.analysis.diff.saves import diff_saves
from civtools.changes.diff import Diff
from civtools.common.errors import CivError
from civtools.common.results import to_jsonable
from civtools.editing.repair import cities, game, links, terrain
from civtools.editing.repair.conflicts import Conflicts, is_from_lost_sector, reason_for
from civtools.editing.repair.earlier import restore_damaged_fields, restore_lost_sectors
from civtools.editing.repair.same_turn import (
    is_misaligned_copy,
    is_same_turn,
    replace_sve,
    require_same_game,
    restore_from_copy,
)
from civtools.output.result import Result
from civtools.save import Save, SaveLike, load_as, opened, own_copy
from civtools.validation.codes import MISALIGNED_CODES
from civtools.validation.finding import Finding
from civtools.validation.offsets import describe_bytes, fields_at
from civtools.validation.sectors import SECTOR_SIZE, find_lost_sectors, lost_offsets
from civtools.validation.verify import find_faults

_PARTLY_RESTORED = "the remaining fields may have changed since the earlier save"
_IN_THE_COPY_TOO = "the undamaged copy has the same problem"


@dataclass(frozen=True)
class Repaired(Result):
    """The result of a repair.

    mended: the findings that were repaired.
    left: the findings that remain, each with the reason.
    lost: the fields in lost sectors that could not be restored.
    """

    before: Save
    after: Save
    mended: list[Finding]
    left: list[tuple[Finding, str]]
    lost: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def diff(self) -> Diff:
        """The changes that the repair made."""
        return diff_saves(self.before, self.after)

    @property
    def has_changes(self) -> bool:
        """Whether the repair changed anything."""
        return self.was_misread or self.after != self.before

    @property
    def damaged(self) -> bool:
        """Whether an error remains."""
        return any(finding.severity == "error" for finding, _ in self.left)

    @property
    def was_misread(self) -> bool:
        """Whether the SVE was unreadable or shifted, so that its old values mean nothing."""
        return any(finding.address == ("game",) for finding in self.mended)

    def to_json(self) -> dict[str, Any]:
        """Return the findings and the changes as JSON data."""
        return {
            "mended": to_jsonable(self.mended),
            "left": [{**finding.to_json(), "reason": reason} for finding, reason in self.left],
            "damaged": self.damaged,
            "lost": to_jsonable(self.lost),
            "notes": to_jsonable(self.notes),
            "changes": to_jsonable(self.diff.changes),
        }

    def reason_for(self, group: FindingGroup) -> str | None:
        """Return why a group of findings was left, or None if all of them were repaired."""
        members = {each.key for each in (group.lead, *group.others)}
        reasons = (why for each, why in self.left if each.key in members)
        return next(reasons, None)


Fix = Callable[[Save, Finding], None]

# Causes come before their effects: a city that is back in use makes the links to it valid.
_FIXES: tuple[tuple[str, Fix], ...] = (
    ("turn-zero", game.restore_turn),
    ("history-broken", game.restore_log_length),
    ("turn-year", game.restore_calendar),
    ("treasury-swapped", game.swap_treasuries),
    ("advance-mismatch", game.restore_advances),
    ("destroyed-library", game.unbuild_library),
    ("human-range", game.restore_human),
    ("human-mask", game.restore_human_mask),
    ("city-position", cities.restore_site),
    ("city-without-tile", cities.restore_site),
    ("tile-without-city", cities.revive_city),
    ("city-owner", cities.restore_owner),
    ("city-mark", cities.restore_owner),
    ("city-mark", cities.restore_mark),
    ("active-mask", game.mark_alive),
    ("human-lost", game.mark_alive),
    ("civ-tribe", game.restore_tribe),
    ("name-blank", game.restore_names),
    ("tribe-mask", game.restore_tribe_mask),
    ("unit-home", links.unlink),
    ("city-route", links.unlink),
    ("ring-broken", links.relink),
    ("ring-mixed", links.relink),
    ("ghost-flag", links.clear_flag),
    ("missing-flag", links.set_flag),
    ("continent-numbers", terrain.renumber),
    ("works-terrain", terrain.clear_improvement),
    ("city-name", cities.restore_name),
    ("city-unexplored", cities.explore_city),
    ("city-size", cities.restore_size),
    ("counter-mismatch", game.recount),
    ("fatal-population", game.count_population),
    ("city-specialists", cities.place_workers),
    ("city-workers", cities.place_workers),
)
REPAIRABLE_CODES = frozenset(code for code, _ in _FIXES)
# One fix can remove the finding that blocked an earlier one.
_MOST_ROUNDS = 4
_MAP_CANNOT_BE_TRUSTED = {"map-mismatch", *MISALIGNED_CODES}


def repair(save: SaveLike, earlier: SaveLike | None = None) -> Repaired:
    """Repair a copy of a save, and report what could not be repaired.

    An `earlier` save of the same game restores what play cannot have changed since. A copy from
    the same turn restores any damage.
    """
    source = own_copy(earlier)
    try:
        with opened(save) as own:
            return _repair_save(own, source)
    except CivError as error:
        if source is None or error.code != "bad-format" or isinstance(save, Save):
            raise
        return _repair_unreadable(load_as(save, source.edition), source, error)


def _repair_save(before: Save, earlier: Save | None = None) -> Repaired:
    """Repair a copy of a save, using an earlier save or a backup if one is given."""
    after, found = before.copy(), _without_notes(_findings_of(before))
    if earlier is None:
        return _result(before, after, found, _repair_alone(after, found))

    require_same_game(before, earlier, found)
    is_copy = is_same_turn(before, earlier, found)
    earlier_findings = Findings(find_faults(earlier))
    notes = []
    if is_copy:
        notes = restore_from_copy(after, earlier, earlier_findings)
    else:
        restore_damaged_fields(after, earlier, found, earlier_findings)
    if after == earlier != before and not earlier_findings.damaged:
        # These are the original bytes, so the warnings that the game left in them stay.
        result = _result(before, after, found, _findings_of(after))
        left = [(finding, _IN_THE_COPY_TOO) for finding, _ in result.left]
        return replace(result, left=left, notes=tuple(notes))

    # Restore lost sectors last: while they are blank, they block the fixes that would hide them.
    remaining = _repair_alone(after, found)
    sectors = restore_lost_sectors(after, earlier, remaining, earlier_findings, is_copy)
    if sectors:
        known = {finding.address for finding in found}
        found += [finding for finding in sectors if finding.address not in known]
        remaining = _findings_of(after)
    partly_restored = {finding: offsets for finding, offsets in sectors.items() if offsets}
    return replace(_result(before, after, found, remaining, partly_restored), notes=tuple(notes))


def _repair_alone(save: Save, found: list[Finding]) -> list[Finding]:
    """Make the repairs that need no other save, and return the remaining findings."""
    if save.has_map and not _MAP_CANNOT_BE_TRUSTED & {finding.code for finding in found}:
        terrain.restore_from_seed(save)
    return _apply_fixes(save)


def _result(
    before: Save,
    after: Save,
    found: list[Finding],
    remaining: list[Finding],
    partly_restored: dict[Finding, set[int]] | None = None,
) -> Repaired:
    """Split the findings into repaired and left. `partly_restored` has the offsets still lost."""
    left = _left(after, remaining, partly_restored or {})
    still_there = {finding.key for finding, _ in left}

    def is_gone(finding: Finding | None) -> bool:
        return finding is None or finding.key not in still_there

    fixed = [finding for finding in found if is_gone(finding) and is_gone(finding.cause)]
    lost = chain(*partly_restored.values()) if partly_restored else lost_offsets(after, remaining)
    after.mark_as_result(before)
    return Repaired(before, after, fixed, left, tuple(fields_at(after, lost)))


def _repair_unreadable(before: Save, copy: Save, error: CivError) -> Repaired:
    """Replace an SVE that cannot be opened with a copy of it. Raise `error` for any other save."""
    if not is_misaligned_copy(before, copy):
        raise error
    readable = before.copy()
    note = replace_sve(readable, copy)
    readable.mark_as_result()
    repaired = _repair_save(readable, copy)
    finding = Finding("unreadable", ("game",), f"The SVE was unreadable: {error.cause}", error.file)
    return replace(
        repaired, before=before, mended=[finding, *repaired.mended], notes=(note, *repaired.notes)
    )


def _left(
    save: Save, findings: list[Finding], lost: dict[Finding, set[int]]
) -> list[tuple[Finding, str]]:
    """Return what is still wrong, with the reasons. `check` may no longer see a lost sector."""
    left = []
    for finding, offsets in lost.items():
        number = min(offsets) // SECTOR_SIZE
        message = f"Sector {number} of the SVE has lost {describe_bytes(save, offsets)}"
        file = str(save.path) if save.path else None
        left.append((finding._replace(message=message, file=file), _PARTLY_RESTORED))
    sectors = {finding.address: finding._replace(file=None) for finding, _ in left}
    conflicts = Conflicts(save, findings)
    for finding in _without_notes(findings):
        if is_from_lost_sector(finding) and finding.cause is None and finding.address in sectors:
            continue
        cause = finding.cause and sectors.get(finding.cause.address, finding.cause)
        left.append((finding._replace(cause=cause), reason_for(finding, conflicts)))
    return left


def _apply_fixes(save: Save) -> list[Finding]:
    """Apply the fixes until nothing changes, and return the remaining findings."""
    findings = _findings_of(save)
    for _ in range(_MOST_ROUNDS):
        at_start = save.copy()
        for code, fix in _FIXES:
            findings = _apply_fix(save, findings, code, fix)
        if save == at_start:
            break
    return findings


def _apply_fix(save: Save, findings: list[Finding], code: str, fix: Fix) -> list[Finding]:
    """Fix the findings of one code, and return all remaining findings."""
    of_this_kind = [finding for finding in _without_notes(findings) if finding.code == code]
    if not of_this_kind:
        return findings
    conflicts = Conflicts(save, findings)
    safe = [finding for finding in of_this_kind if not conflicts.is_unsafe(finding)]
    original = save.copy()
    for finding in safe:
        fix(save, finding)
    if save == original:
        return findings
    # A fix may write more than its own field, but a lost sector must remain detectable.
    for sector, _ in find_lost_sectors(original, findings):
        save.sve[sector.offsets.start : sector.offsets.stop] = sector.data
    return _findings_of(save)


def _without_notes(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "note"]


def _findings_of(save: Save) -> list[Finding]:
    file = str(save.path) if save.path else None
    return [finding._replace(file=file) for finding in find_faults(save)]
