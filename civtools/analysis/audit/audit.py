"""The `audit` functions and their results: applying all audit rules to a save."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.audit import advances, changes, cities, civs, game, world
from civtools.analysis.audit.context import AuditContext, SavePair
from civtools.analysis.audit.rule import AuditFinding, Need, Rule
from civtools.analysis.audit.wording import LIBRARY_BUG_NOTE, divergence_note, skipped_notes
from civtools.common.errors import CivError, FileName
from civtools.common.processes import Tracker, map_saves
from civtools.common.results import to_jsonable
from civtools.output.result import Result
from civtools.save import Save, SaveLike, load_quietly, opened, own_copy
from civtools.storage.discovery import find_saves, no_saves_in
from civtools.validation.cross_checks import lacks_starting_fields
from civtools.validation.verify import is_damaged

T = TypeVar("T")

_SUBJECTS = (game, advances, civs, cities, world)
SINGLE_SAVE_RULES: list[Rule[AuditContext]] = [rule for each in _SUBJECTS for rule in each.RULES]
PAIR_RULES: list[Rule[SavePair]] = changes.RULES

_OTHER_WRITER = AuditFinding(
    "other-writer",
    "impossible",
    "game.rule_flags",
    "The DOS game did not write this save: the rule flags and all advance sources are empty, but "
    "the game sets them at the start. The remake CivOne writes saves like this.",
)

# For each code, the findings in the start save that can cause it later, in any form. Later changes
# to the terrain are still found by `terrain-changed`.
_CAUSED_BY = {
    "clock-back": {"clock-back"},
    "terrain-survey": {"terrain-survey"},
    "summary-log": {"city-log", "city-holder"},
    "wonder-moved": {"city-holder"},
}


@dataclass(frozen=True)
class Audit(Result):
    """The audit of one save.

    findings: what is impossible in normal play, followed by what is unusual.
    skipped: the codes of the rules that could not be applied, each with its unmet need.
    damaged: whether `check` finds an error.
    descends: whether the save can be a continuation of the earlier save; None without one.
    divergence: the evidence that it is not a continuation.
    inherited: the findings that the earlier save already had.
    hit_library_bug: whether the game's Great Library bug has corrupted the save.
    """

    file: str | None
    findings: list[AuditFinding]
    skipped: Mapping[str, Need]
    damaged: bool
    descends: bool | None = None
    divergence: str | None = None
    inherited: tuple[AuditFinding, ...] = ()
    hit_library_bug: bool = False

    @property
    def impossible(self) -> list[AuditFinding]:
        """The findings that normal play cannot produce."""
        return [finding for finding in self.findings if finding.grade == "impossible"]

    @property
    def left_out(self) -> list[str]:
        """The codes of the rules that were skipped."""
        return list(self.skipped)

    @property
    def notes(self) -> list[str]:
        """Sentences that qualify the result, such as why rules were skipped."""
        notes = [LIBRARY_BUG_NOTE] if self.hit_library_bug else []
        if self.divergence:
            notes.append(divergence_note(self.divergence))
        return [*notes, *skipped_notes(self.skipped)]

    def to_json(self) -> dict[str, Any]:
        """Return the audit as JSON data."""
        keys = ("file", "findings", "descends", "left_out", "notes", "damaged", "inherited")
        return {key: to_jsonable(getattr(self, key)) for key in keys}


@dataclass(frozen=True)
class Audits(Result):
    """The audits of several saves. `refused` maps each file that was not audited to the reason."""

    saves: list[Audit]
    refused: dict[str, str]

    @property
    def impossible(self) -> list[Audit]:
        """The audits of the saves that normal play cannot produce."""
        return [audit for audit in self.saves if audit.impossible]

    def include(self, result: Audit | Refusal) -> None:
        """Add the result for one more file."""
        if isinstance(result, Refusal):
            self.refused[result.file] = result.cause
        else:
            self.saves.append(result)

    def to_json(self) -> dict[str, Any]:
        """Return the audits and the refused files as JSON data."""
        return {"saves": to_jsonable(self.saves), "refused": self.refused}


class AuditedSave:
    """A save, with what the single-save rules find in it. Each fact is computed only once."""

    def __init__(self, save: Save) -> None:
        self.save = save

    @cached_property
    def context(self) -> AuditContext:
        """The facts that the rules use. Raises `CivError` if the save is too damaged."""
        return AuditContext(self.save)

    @cached_property
    def subjects(self) -> dict[str, Counter[Hashable]]:
        """For each code that is found, what its findings are about."""
        by_code: dict[str, Counter[Hashable]] = {}
        for finding, subjects in _violations(
            SINGLE_SAVE_RULES, self.context, self.context.met_needs
        ):
            by_code.setdefault(finding.code, Counter()).update(subjects)
        return by_code

    @cached_property
    def impossible(self) -> list[AuditFinding]:
        """The impossible findings, except for `terrain-survey`: comparing two maps shows more."""
        rules = [rule for rule in SINGLE_SAVE_RULES if rule is not world.terrain_survey]
        return _impossible(rules, self.context, self.context.met_needs)

    def impossible_since(self, earlier: AuditedSave) -> list[AuditFinding]:
        """Return the impossible findings since an earlier save, if the two can be audited."""
        if lacks_starting_fields(earlier.save) or lacks_starting_fields(self.save):
            return []
        try:
            pair = SavePair(earlier.context, self.context)
        except CivError:
            return []
        findings = _impossible(PAIR_RULES, pair, pair.met_needs)
        # An earlier edit persists through honest play, and can produce new findings later.
        return findings if earlier.impossible else findings + self.impossible


class Refusal(NamedTuple):
    """A file that could not be audited, and why."""

    file: str
    cause: str


def audit(save: SaveLike, earlier: SaveLike | None = None) -> Audit:
    """Look for anything in a save that is impossible or unusual in normal play.

    With an `earlier` save of the same game, also audit the changes since then.
    """
    with opened(save) as own:
        return _audit_save(own, _start_of(earlier))


def audit_all(
    place: FileName,
    earlier: SaveLike | None = None,
    *,
    processes: int = 1,
    track: Tracker | None = None,
) -> Audits:
    """Audit each save in a folder or a zip, alone or against one `earlier` save.

    The saves are never compared with each other: an edited one would make an honest one look wrong.
    """
    audits = Audits([], {})
    for result in audit_each(files_to_audit(place), earlier, processes, track):
        audits.include(result)
    return audits


def files_to_audit(place: FileName) -> list[Path]:
    """Return the saves in a folder or a zip, which must have some."""
    if files := list(find_saves(Path(place))):
        return files
    raise no_saves_in(Path(place))


def audit_each(
    files: Sequence[Path], earlier: SaveLike | None, processes: int, track: Tracker | None = None
) -> Iterator[Audit | Refusal]:
    """Return an iterator over the result for each file."""
    return map_saves(partial(_audit_file, _start_of(earlier)), files, processes, track)


def _start_of(earlier: SaveLike | None) -> AuditedSave | None:
    save = own_copy(earlier)
    return None if save is None else AuditedSave(save)


def _audit_file(start: AuditedSave | None, file: Path) -> Audit | Refusal:
    try:
        return _audit_save(load_quietly(file), start)
    except CivError as error:
        return Refusal(str(file), error.cause)


def _audit_save(save: Save, earlier: AuditedSave | None) -> Audit:
    file = str(save.path) if save.path else None
    damaged = is_damaged(save)
    if lacks_starting_fields(save):
        codes = [rule.code for rule in SINGLE_SAVE_RULES] + [rule.code for rule in PAIR_RULES]
        return Audit(file, [_OTHER_WRITER], dict.fromkeys(codes, Need.DOS_SAVE), damaged)
    context = AuditContext(save, earlier.save if earlier else None)
    skipped = dict(_unmet(SINGLE_SAVE_RULES, context.met_needs))
    descends = divergence = None
    inherited: list[AuditFinding] = []
    if earlier is None:
        findings = _apply(SINGLE_SAVE_RULES, context, context.met_needs)
        skipped.update(_unmet(PAIR_RULES, set()))
    else:
        pair = SavePair(earlier.context, context)
        findings, inherited = _split_by_origin(context, earlier.subjects)
        findings += _apply(PAIR_RULES, pair, pair.met_needs)
        skipped.update(_unmet(PAIR_RULES, pair.met_needs))
        descends = pair.descends
        if descends is False:
            divergence = pair.divergence
    return Audit(
        file,
        sorted(findings, key=lambda finding: finding.grade),
        skipped,
        damaged,
        descends=descends,
        divergence=divergence,
        inherited=tuple(inherited),
        hit_library_bug=context.hit_library_bug,
    )


def _split_by_origin(
    context: AuditContext, at_start: Mapping[str, Counter[Hashable]]
) -> tuple[list[AuditFinding], list[AuditFinding]]:
    """Return a save's own findings, and those that the start save already has or causes."""
    own, inherited = [], []
    for finding, subjects in _violations(SINGLE_SAVE_RULES, context, context.met_needs):
        is_old = finding.code in at_start and subjects <= at_start[finding.code]
        if is_old or not _CAUSED_BY.get(finding.code, set()).isdisjoint(at_start):
            inherited.append(finding)
        else:
            own.append(finding)
    return own, inherited


def _impossible(rules: Iterable[Rule[T]], subject: T, met: set[Need]) -> list[AuditFinding]:
    return _apply((rule for rule in rules if rule.grade == "impossible"), subject, met)


def _apply(rules: Iterable[Rule[T]], subject: T, met: set[Need]) -> list[AuditFinding]:
    return [finding for finding, _ in _violations(rules, subject, met)]


def _violations(
    rules: Iterable[Rule[T]], subject: T, met: set[Need]
) -> Iterator[tuple[AuditFinding, Counter[Hashable]]]:
    """Yield the findings of the rules that apply, each with its subjects."""
    for rule in rules:
        if met.issuperset(rule.needs):
            for violation in rule.verify(subject):
                path, message = violation[:2]
                subjects = violation[2] if len(violation) == 3 else [path]
                yield AuditFinding(rule.code, rule.grade, path, message), Counter(subjects)


def _unmet(rules: Iterable[Rule[T]], met: set[Need]) -> Iterator[tuple[str, Need]]:
    """Yield the code of each rule that cannot be applied, with its first unmet need."""
    for rule in rules:
        if lacking := [need for need in rule.needs if need not in met]:
            yield rule.code, lacking[0]
