"""The result of `check`."""

from collections.abc import Container, Hashable, Iterable
from typing import Any, NamedTuple

from civtools.output.result import Result
from civtools.validation.codes import SEVERITIES, Severity
from civtools.validation.finding import Finding


class CheckedSave(NamedTuple):
    """A file that `check` visited, and a description of its game."""

    file: str | None
    game: str


class Findings(Result, list[Finding]):
    """The findings in one or more saves. Each save's errors come first.

    strict: whether a warning fails the check.
    ignored: the findings that the user has accepted, which are not in the list itself.
    """

    def __init__(
        self,
        findings: Iterable[Finding] = (),
        checked: Iterable[CheckedSave] = (),
        strict: bool = False,
    ) -> None:
        super().__init__(findings)
        self.checked = list(checked)
        self.strict = strict
        self.ignored: list[Finding] = []

    def ignoring(self, codes: Container[str]) -> "Findings":
        """Return a copy in which the findings with some codes are moved to `ignored`."""
        result = Findings((), self.checked, self.strict)
        for finding in self:
            if finding.code in codes:
                result.ignored.append(finding)
            elif finding.cause and finding.cause.code in codes:
                result.append(finding._replace(cause=None))
            else:
                result.append(finding)
        return result

    def include(self, other: "Findings") -> None:
        """Add the result of another check to this one."""
        self.extend(other)
        self.checked += other.checked
        self.ignored += other.ignored

    @property
    def ok(self) -> bool:
        """Whether there is no error, and with `strict` no warning. An unread file is an error."""
        return not self.errors and not (self.strict and self.count_severity("warning"))

    @property
    def errors(self) -> list[Finding]:
        """The findings of severity "error"."""
        return [finding for finding in self if finding.severity == "error"]

    @property
    def files(self) -> int:
        """The number of files that were visited."""
        return len(self.checked)

    @property
    def damaged(self) -> int:
        """The number of saves that have an error."""
        return len({finding.file for finding in self.errors})

    @property
    def notable(self) -> list[Finding]:
        """All findings except stale counters, which nearly every save has."""
        return [finding for finding in self if finding.code != "stale-counters"]

    def count_severity(self, severity: Severity) -> int:
        """Return the number of findings of one severity."""
        return sum(finding.severity == severity for finding in self)

    def to_json(self) -> dict[str, Any]:
        """Return the findings and their totals as JSON data."""
        counts = {f"{each}s": self.count_severity(each) for each in SEVERITIES}
        summary = {"files": self.files, "damaged": self.damaged, **counts}
        if self.ignored:
            summary["ignored"] = len(self.ignored)
        return {"findings": [finding.to_json() for finding in self], "summary": summary}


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


def group_findings(findings: Iterable[Finding]) -> list[FindingGroup]:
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
