"""Mending what other fields show to be wrong, and nothing that is sound."""

from collections.abc import Callable
from typing import Any, NamedTuple

from civtools.analysis.check.check import find_faults
from civtools.analysis.check.finding import Finding
from civtools.analysis.check.groups import FindingGroup, grouped
from civtools.analysis.check.sectors import find_lost_sectors
from civtools.analysis.diff.saves import diff_saves
from civtools.common.changes import Diff
from civtools.common.results import as_text, plain
from civtools.editing.repair import cities, game, links, log, terrain
from civtools.editing.repair.doubts import Doubts
from civtools.editing.repair.earlier import restore
from civtools.editing.repair.first_world import restore_from_seed
from civtools.editing.repair.reasons import reason_for
from civtools.model.save import Save


class Repaired(NamedTuple):
    """The result of a repair. Each finding that is `left` comes with the reason."""

    before: Save
    after: Save
    mended: list[Finding]
    left: list[tuple[Finding, str]]

    @property
    def diff(self) -> Diff:
        return diff_saves(self.before, self.after)

    @property
    def summary(self) -> str:
        return f"{len(self.mended)} mended, {len(self.left)} left"

    def to_json(self) -> dict[str, Any]:
        return {
            "mended": plain(self.mended),
            "left": [{**finding.to_json(), "reason": reason} for finding, reason in self.left],
            "changes": plain(self.diff.changes),
        }

    def reason_for(self, group: FindingGroup) -> str | None:
        """Say why a group of findings was left. None if all of them were mended."""
        members = {(each.code, each.address) for each in (group.lead, *group.others)}
        reasons = (why for each, why in self.left if (each.code, each.address) in members)
        return next(reasons, None)

    def __str__(self) -> str:
        lines = [self.summary]
        for group in grouped(self.mended):
            lines += [f"Mended {group.subject}: {group.lead.message}", *group.lines]
        for group in grouped(finding for finding, _ in self.left):
            lines += [f"Left {group.subject}: {group.lead.message}", *group.lines]
            lines.append(f"Why: {self.reason_for(group)}.")
        return as_text(*lines)


Mend = Callable[[Save, Finding], None]

# Causes come before their effects: a city that is back in use makes the links to it sound again.
_MENDS: tuple[tuple[str, Mend], ...] = (
    ("turn-zero", game.restore_turn),
    ("history-broken", log.mend_length),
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
    ("tribe-mask", game.restore_tribe_mask),
    ("unit-home", links.unlink),
    ("city-route", links.unlink),
    ("ring-broken", links.relink),
    ("ring-mixed", links.relink),
    ("ghost-flag", links.clear_flag),
    ("missing-flag", links.set_flag),
    ("continent-numbers", terrain.renumber),
    ("works-terrain", terrain.clear_work),
    ("city-name", cities.restore_name),
    ("city-unexplored", cities.explore_city),
    ("fatal-population", game.count_population),
    ("city-specialists", cities.place_workers),
    ("city-workers", cities.place_workers),
)
MENDED_CODES = frozenset(code for code, _ in _MENDS)
# One mend can clear the doubt that held an earlier one back.
_MOST_ROUNDS = 4


def repair_save(before: Save, earlier: Save | None = None) -> Repaired:
    """Mend a copy of a save, with the help of an earlier one if there is one."""
    after, found = before.copy(), _findings_of(before)
    if earlier is not None:
        restore(after, earlier, _above_notes(found))
    if after.has_map and "map-mismatch" not in {finding.code for finding in found}:
        restore_from_seed(after)
    remaining = _mend_all(after)
    faults = _above_notes(remaining)
    still_there = {(finding.code, finding.address) for finding in faults}
    mended = [each for each in _above_notes(found) if (each.code, each.address) not in still_there]
    doubts = Doubts(after, remaining)
    left = [(finding, reason_for(finding, doubts)) for finding in faults]
    after.mark_as_result(before)
    return Repaired(before, after, mended, left)


def _mend_all(save: Save) -> list[Finding]:
    """Mend until nothing changes, and return what is still found."""
    findings = _findings_of(save)
    for _ in range(_MOST_ROUNDS):
        at_start = save.copy()
        for code, mend in _MENDS:
            findings = _mend_kind(save, findings, code, mend)
        if save == at_start:
            break
    return findings


def _mend_kind(save: Save, findings: list[Finding], code: str, mend: Mend) -> list[Finding]:
    """Mend the findings of one code, and return all that is found afterwards."""
    of_this_kind = [finding for finding in _above_notes(findings) if finding.code == code]
    if not of_this_kind:
        return findings
    doubts = Doubts(save, findings)
    mendable = [finding for finding in of_this_kind if not doubts.hold_back(finding)]
    unmended = save.copy()
    for finding in mendable:
        mend(save, finding)
    if save == unmended:
        return findings
    # A mend may write more than its own field. A lost sector must stay in plain sight.
    for sector, _ in find_lost_sectors(unmended, findings):
        save.sve[sector.offsets.start : sector.offsets.stop] = sector.data
    return _findings_of(save)


def _above_notes(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "note"]


def _findings_of(save: Save) -> list[Finding]:
    file = str(save.path) if save.path else None
    return [finding._replace(file=file) for finding in find_faults(save)]
