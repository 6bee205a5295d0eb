"""The result of `check`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.output.result import Result
from civtools.validation.codes import SEVERITIES, Severity
from civtools.validation.finding import Finding


class CheckedSave(NamedTuple):
    """A file that `check` visited, and a description of its game."""

    file: str | None
    game: str


class Findings(Result, list[Finding]):
    """The findings in one or more saves. Each save's errors come first."""

    def __init__(
        self, findings: Iterable[Finding] = (), checked: Iterable[CheckedSave] = ()
    ) -> None:
        super().__init__(findings)
        self.checked = list(checked)

    def include(self, other: "Findings") -> None:
        """Add the result of another check to this one."""
        self.extend(other)
        self.checked += other.checked

    @property
    def ok(self) -> bool:
        """Whether there is no error. A file that could not be read counts as an error."""
        return not self.errors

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

    def counted_as(self, severity: Severity) -> int:
        """Return the number of findings of one severity."""
        return sum(finding.severity == severity for finding in self)

    @property
    def summary(self) -> str:
        """The headline, as plain text."""
        return str(self).partition("\n")[0]

    def to_json(self) -> dict[str, Any]:
        """Return the findings and their totals as JSON data."""
        counts = {f"{each}s": self.counted_as(each) for each in SEVERITIES}
        summary = {"files": self.files, "damaged": self.damaged, **counts}
        return {"findings": [finding.to_json() for finding in self], "summary": summary}
