"""Holding a save, or two, against all the rules of the audit."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.audit import advances, changes, cities, civs, game, world
from civtools.analysis.audit.context import AuditContext, SavePair
from civtools.analysis.audit.rule import AuditFinding, Need, Rule
from civtools.common.errors import CivError, FileName
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import pluralize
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
    "The DOS game did not write this save: the rule flags and the sources of all advances are "
    "empty, which the game fills as it starts. The remake CivOne writes its saves so.",
)

_LIBRARY_BUG = "The Great Library bug can occur in normal play, and is not a sign of an edit."
# By code: findings of the start save that can cause this one later, in any form. For the terrain,
# `terrain-changed` finds what has happened since.
_CAUSED_BY = {
    "clock-back": {"clock-back"},
    "terrain-survey": {"terrain-survey"},
    "summary-log": {"city-log", "city-holder"},
    "wonder-moved": {"city-holder"},
}


class Audit(NamedTuple):
    """The audit of one save. `findings` has the impossible ones first.

    `descends` is whether it can have been played on from the earlier save, or None without one.
    `left_out` has the codes of the rules that did not apply, and `notes` say why. `damaged` is
    whether `check` finds an error. `inherited` has the findings that the earlier save already had.
    """

    file: str | None
    findings: list[AuditFinding]
    descends: bool | None
    left_out: list[str]
    notes: list[str]
    damaged: bool
    inherited: tuple[AuditFinding, ...] = ()

    @property
    def impossible(self) -> list[AuditFinding]:
        """The findings that play cannot have brought about."""
        return [finding for finding in self.findings if finding.grade == "impossible"]

    @property
    def verdict(self) -> str:
        """The result, in words that can be quoted alone. It never calls a save genuine."""
        unusual = len(self.findings) - len(self.impossible)
        if self.impossible:
            tally = f"{len(self.impossible)} impossible, {unusual} unusual"
            verdict = f"Play cannot have made this save ({tally})."
        elif unusual:
            verdict = f"Nothing in this save is impossible, but some of it is unusual ({unusual})."
        elif self.inherited:
            verdict = "There is no trace of an edit since the earlier save."
        else:
            verdict = "There is no trace of an edit."
        if self.inherited:
            verdict += (
                f" The earlier save accounts for {pluralize(len(self.inherited), 'finding')}."
            )
        if _LIBRARY_BUG in self.notes:
            verdict += " The game's Great Library bug has corrupted this save."
        elif self.damaged and self.findings:
            verdict += " It is damaged, though, and damage can look like an edit."
        return verdict

    @property
    def remarks(self) -> list[str]:
        """The inherited findings and the notes, as lines of text."""
        inherited = (f"From the earlier save: {finding.message}" for finding in self.inherited)
        return [*inherited, *self.notes]

    def to_json(self) -> dict[str, Any]:
        """Give the audit as JSON data."""
        return {name: to_jsonable(value) for name, value in self._asdict().items()}

    def __str__(self) -> str:
        return as_text(self.verdict, *self.findings, *self.remarks)


def audit_save(save: Save, earlier: Save | None = None) -> Audit:
    """Look for what play cannot do, in a save and since an earlier one of its game."""
    file = str(save.path) if save.path else None
    damaged = is_damaged(save)
    if lacks_starting_fields(save):
        codes = [rule.code for rule in SINGLE_SAVE_RULES] + [rule.code for rule in PAIR_RULES]
        return Audit(file, [_OTHER_WRITER], None, codes, [], damaged)
    start = None if earlier is None else AuditContext(earlier)
    context = AuditContext(save, earlier)
    unmet = dict(_unmet(SINGLE_SAVE_RULES, context.met_needs))
    notes = [_LIBRARY_BUG] if context.hit_library_bug else []
    descends = None
    inherited: list[AuditFinding] = []
    if start is None:
        findings = _apply(SINGLE_SAVE_RULES, context, context.met_needs)
        unmet.update(_unmet(PAIR_RULES, set()))
    else:
        pair = SavePair(start, context)
        findings, inherited = _split_by_origin(context, start)
        findings += _apply(PAIR_RULES, pair, pair.met_needs)
        unmet.update(_unmet(PAIR_RULES, pair.met_needs))
        descends = pair.descends
        if descends is False:
            notes.append(
                f"The two saves lie on different lines of play: {pair.divergence}. "
                "That is no finding, as players reload."
            )
    findings.sort(key=lambda finding: finding.grade)
    notes += _notes_on_unmet(unmet)
    return Audit(file, findings, descends, list(unmet), notes, damaged, tuple(inherited))


def _split_by_origin(
    context: AuditContext, start: AuditContext
) -> tuple[list[AuditFinding], list[AuditFinding]]:
    """Return a save's own findings, and those that the start save already has or causes."""
    at_start: dict[str, Counter[Hashable]] = {}
    for finding, subjects in _violations(SINGLE_SAVE_RULES, start, start.met_needs):
        at_start.setdefault(finding.code, Counter()).update(subjects)
    own, inherited = [], []
    for finding, subjects in _violations(SINGLE_SAVE_RULES, context, context.met_needs):
        is_old = finding.code in at_start and subjects <= at_start[finding.code]
        if is_old or not _CAUSED_BY.get(finding.code, set()).isdisjoint(at_start):
            inherited.append(finding)
        else:
            own.append(finding)
    return own, inherited


def impossible_between(earlier: Save, later: Save) -> list[AuditFinding]:
    """List what play cannot have done from one save to the next, as far as they can be audited.

    The survey of each map is left out, since comparing the two maps shows more.
    """
    if lacks_starting_fields(earlier) or lacks_starting_fields(later):
        return []
    try:
        pair = SavePair(AuditContext(earlier), AuditContext(later))
    except CivError:
        return []
    findings = _impossible(PAIR_RULES, pair, pair.met_needs)
    rules = [rule for rule in SINGLE_SAVE_RULES if rule is not world.terrain_survey]
    # Honest play carries an earlier edit on, and can bring out new traces of it.
    if not _impossible(rules, pair.earlier, pair.earlier.met_needs):
        findings += _impossible(rules, pair.later, pair.later.met_needs)
    return findings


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
    """List the rules that do not apply, each with the first thing that it lacks."""
    for rule in rules:
        if lacking := [need for need in rule.needs if need not in met]:
            yield rule.code, lacking[0]


def _notes_on_unmet(unmet: dict[str, Need]) -> Iterator[str]:
    by_need = defaultdict(list)
    for code, need in unmet.items():
        by_need[need].append(code)
    for need, codes in by_need.items():
        yield f"Left out, as {need.value}: {', '.join(codes)}."


class Audits(NamedTuple):
    """The audits of several saves. `refused` has the files that got none, with the cause."""

    saves: list[Audit]
    refused: dict[str, str]

    @property
    def impossible(self) -> list[Audit]:
        """The audits of the saves that play cannot have made."""
        return [audit for audit in self.saves if audit.impossible]

    @property
    def verdict(self) -> str:
        """The results, counted."""
        clean = sum(not audit.findings for audit in self.saves)
        unusual = len(self.saves) - clean - len(self.impossible)
        verdict = (
            f"{pluralize(len(self.saves), 'save')} audited: {len(self.impossible)} impossible, "
            f"{unusual} only unusual, {clean} with no trace of an edit."
        )
        if self.refused:
            verdict += f" {len(self.refused)} more could not be audited."
        return verdict

    def to_json(self) -> dict[str, Any]:
        """Give the audits and the refused files as JSON data."""
        return {"saves": to_jsonable(self.saves), "refused": self.refused}

    def __str__(self) -> str:
        lines = [f"{audit.file}: {audit.verdict}" for audit in self.saves]
        lines += [f"{file} was not audited: {cause}" for file, cause in self.refused.items()]
        return as_text(*lines, self.verdict)


def audit_place(place: Path, earlier: Save | None) -> Audits:
    """Audit each save in a place, against one earlier save or alone.

    No save is held against another of the place: an edited one would make an honest one look false.
    """
    audits = Audits([], {})
    for file in find_saves(place):
        try:
            audits.saves.append(audit_save(load_quietly(file), earlier))
        except CivError as error:
            audits.refused[str(file)] = error.cause
    if not audits.saves and not audits.refused:
        raise no_saves_in(place)
    return audits


def audit(save: SaveLike, earlier: SaveLike | None = None) -> Audit:
    """Look for what play cannot do, or was never seen to do.

    With an `earlier` save of the same game, also look at what has changed since.
    """
    with opened(save) as own:
        return audit_save(own, own_copy(earlier))


def audit_all(place: FileName, earlier: SaveLike | None = None) -> Audits:
    """Audit each save in a folder or a zip, alone or against one `earlier` save."""
    return audit_place(Path(place), own_copy(earlier))
