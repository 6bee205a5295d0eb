"""Findings in groups, so that one fault is told once."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from civtools.validation.codes import CODES, SEVERITIES, Severity
from civtools.validation.finding import Finding

# Up to so many findings of one kind are each told in full.
_FEW = 3


class FindingGroup(NamedTuple):
    """A finding, and the `others` that may come of it or are of its kind."""

    lead: Finding
    others: list[Finding]

    @property
    def severity(self) -> Severity:
        """The severity of its worst finding."""
        return min((each.severity for each in (self.lead, *self.others)), key=SEVERITIES.index)

    @property
    def subject(self) -> str:
        """What a repair mends or leaves of it. A note is no fault itself."""
        if self.lead.severity == "note":
            return f"what follows from {self.lead.code}"
        return self.lead.code

    @property
    def lines(self) -> list[str]:
        """What to say of the others."""
        if not self.others:
            return []
        if self.others[0].cause is None:
            return [f"{len(self.others):,} more are of this kind."]
        tally = Counter((each.severity, each.code) for each in self.others)
        return [
            "It is the likely cause of:",
            *(
                f"{count:,} x {severity} {code}: {CODES[code][1].replace('`', '')}"
                for (severity, code), count in tally.items()
            ),
        ]


def grouped(findings: Iterable[Finding]) -> list[FindingGroup]:
    """Group one save's findings by their cause, or else by their kind. The worst come first."""
    findings = list(findings)
    followers: dict[Finding, list[Finding]] = {}
    for finding in findings:
        if finding.cause:
            followers.setdefault(finding.cause, []).append(finding)
    groups = [FindingGroup(cause, others) for cause, others in followers.items()]

    alike: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        if finding.cause is None and finding._replace(file=None) not in followers:
            alike.setdefault((finding.code, finding.severity, finding.by_game), []).append(finding)
    for members in alike.values():
        if len(members) > _FEW:
            groups.append(FindingGroup(members[0], members[1:]))
        else:
            groups += one_by_one(members)
    return sorted(groups, key=lambda group: SEVERITIES.index(group.severity))


def one_by_one(findings: Iterable[Finding]) -> list[FindingGroup]:
    """Give each finding a group of its own."""
    return [FindingGroup(finding, []) for finding in findings]
