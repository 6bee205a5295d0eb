"""Holding a save, or two, against all the rules of the audit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from civtools.analysis.audit import (
    advances,
    cities,
    clock,
    constants,
    gains,
    politics,
    settings,
    stores,
    units,
    wonders,
    world,
)
from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import AuditFinding, Need, Rule
from civtools.analysis.audit.sequel import Sequel
from civtools.analysis.check.check import find_faults
from civtools.analysis.check.writer import lacks_starting_fields
from civtools.common.errors import CivError
from civtools.common.results import as_text, plain
from civtools.model.save import Save

T = TypeVar("T")

_SUBJECTS = (settings, clock, advances, politics, units, cities, wonders, world, stores)
RULES_FOR_ONE: list[Rule[Evidence]] = [rule for each in _SUBJECTS for rule in each.RULES]
RULES_FOR_TWO: list[Rule[Sequel]] = [*constants.RULES, *gains.RULES]

_OTHER_WRITER = AuditFinding(
    "other-writer",
    "impossible",
    "game.rule_flags",
    "The DOS game did not write this save: the rule flags and the sources of all advances are "
    "empty, which the game fills as it starts. The remake CivOne writes its saves so.",
)


class Audit(NamedTuple):
    """What the audit of one save has found, the impossible first.

    `descends` tells whether it can have been played on from the earlier save, and is None without
    one. `left_out` has the codes of the rules that did not apply, and `notes` say why.
    `damaged` tells whether `check` finds an error in it.
    """

    file: str | None
    findings: list[AuditFinding]
    descends: bool | None
    left_out: list[str]
    notes: list[str]
    damaged: bool

    @property
    def impossible(self) -> list[AuditFinding]:
        """The findings that play cannot have brought about."""
        return [finding for finding in self.findings if finding.grade == "impossible"]

    @property
    def verdict(self) -> str:
        """The result, in words that can be quoted alone. It never calls a save genuine."""
        if not self.findings:
            return "There is no trace of an edit."
        unusual = len(self.findings) - len(self.impossible)
        if self.impossible:
            tally = f"{len(self.impossible)} impossible, {unusual} unusual"
            verdict = f"Play cannot have made this save ({tally})."
        else:
            verdict = f"Nothing in this save is impossible, but some of it is unusual ({unusual})."
        if self.damaged:
            verdict += " It is damaged, though, and damage can look like an edit."
        return verdict

    def to_json(self) -> dict[str, Any]:
        """Give the audit as JSON data."""
        return {name: plain(value) for name, value in self._asdict().items()}

    def __str__(self) -> str:
        return as_text(self.verdict, *self.findings, *self.notes)


def audit_save(save: Save, earlier: Save | None = None) -> Audit:
    """Look for what play cannot do, in a save and since an earlier one of its game."""
    file = str(save.path) if save.path else None
    damaged = bool(find_faults(save).damaged)
    if lacks_starting_fields(save):
        codes = [rule.code for rule in RULES_FOR_ONE] + [rule.code for rule in RULES_FOR_TWO]
        return Audit(file, [_OTHER_WRITER], None, codes, [], damaged)
    evidence = Evidence(save)
    findings = _apply(RULES_FOR_ONE, evidence, evidence.met_needs)
    unmet = dict(_unmet(RULES_FOR_ONE, evidence.met_needs))
    notes = []
    descends = None
    if earlier is None:
        unmet.update(_unmet(RULES_FOR_TWO, set()))
    else:
        sequel = Sequel(Evidence(earlier), evidence)
        findings += _apply(RULES_FOR_TWO, sequel, sequel.met_needs)
        unmet.update(_unmet(RULES_FOR_TWO, sequel.met_needs))
        descends = sequel.descends
        if descends is False:
            notes.append(
                f"The two saves lie on different lines of play: {sequel.parting}. "
                "That is no finding, as players reload."
            )
    findings.sort(key=lambda finding: finding.grade)
    notes += _notes_on_unmet(unmet)
    return Audit(file, findings, descends, list(unmet), notes, damaged)


def impossible_between(earlier: Save, later: Save) -> list[AuditFinding]:
    """List what play cannot have done from one save to the next, as far as they can be audited.

    The survey of each map is left out, since comparing the two maps shows more.
    """
    if lacks_starting_fields(earlier) or lacks_starting_fields(later):
        return []
    try:
        sequel = Sequel(Evidence(earlier), Evidence(later))
    except CivError:
        return []
    findings = _impossible(RULES_FOR_TWO, sequel, sequel.met_needs)
    rules = [rule for rule in RULES_FOR_ONE if rule is not world.terrain_survey]
    # Honest play carries an earlier edit on, and can bring out new traces of it.
    if not _impossible(rules, sequel.earlier, sequel.earlier.met_needs):
        findings += _impossible(rules, sequel.later, sequel.later.met_needs)
    return findings


def _impossible(rules: Iterable[Rule[T]], subject: T, met: set[Need]) -> list[AuditFinding]:
    return _apply((rule for rule in rules if rule.grade == "impossible"), subject, met)


def _apply(rules: Iterable[Rule[T]], subject: T, met: set[Need]) -> list[AuditFinding]:
    return [
        AuditFinding(rule.code, rule.grade, path, message)
        for rule in rules
        if met.issuperset(rule.needs)
        for path, message in rule.verify(subject)
    ]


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
