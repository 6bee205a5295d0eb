"""Grouping findings, so that one fault is reported once."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from civtools.validation.codes import CODES, SEVERITIES, Severity
from civtools.validation.finding import Finding

# Up to this many findings of one kind are listed separately.
_FEW = 3


class FindingGroup(NamedTuple):
    """A finding, and the `others` that it probably caused or that are of the same kind."""

    lead: Finding
    others: list[Finding]

    @property
    def severity(self) -> Severity:
        """The severity of its worst finding."""
        return min((each.severity for each in (self.lead, *self.others)), key=SEVERITIES.index)

    @property
    def lines(self) -> list[str]:
        """The other findings, counted in plain text."""
        if not self.others:
            return []
        if self.others[0].cause is None:
            return [f"There are {len(self.others):,} more findings like this."]
        tally = Counter((each.severity, each.code) for each in self.others)
        return [
            "This is the likely cause of:",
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
        if finding.cause is None and finding._replace(file=None, places=()) not in followers:
            alike.setdefault((finding.code, finding.severity, finding.by_game), []).append(finding)
    for members in alike.values():
        if len(members) > _FEW:
            groups.append(FindingGroup(members[0], members[1:]))
        else:
            groups += (FindingGroup(finding, []) for finding in members)
    return sorted(groups, key=lambda group: SEVERITIES.index(group.severity))
