"""All that `check` has found, in one save or in many."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from civtools.analysis.check.groups import grouped
from civtools.common.results import as_text
from civtools.common.wording import pluralize
from civtools.validation.codes import SEVERITIES, Severity
from civtools.validation.finding import Finding


class Findings(list[Finding]):
    """What was found in one or more saves. Each save's errors come first."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        # Each save that was looked at, with a line on its game where it could be read.
        self.checked: list[tuple[str | None, str]] = []

    @property
    def files(self) -> int:
        return len(self.checked)

    @property
    def notable(self) -> list[Finding]:
        """All but the stale counters, which nearly every save has."""
        return [finding for finding in self if finding.code != "stale-counters"]

    def counted_as(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self)

    @property
    def damaged(self) -> int:
        """The number of saves that have an error."""
        return len({finding.file for finding in self if finding.severity == "error"})

    @property
    def summary(self) -> str:
        tally = Counter(finding.severity for finding in self.notable)
        counts = ", ".join(pluralize(tally[each], each) for each in SEVERITIES)
        line = f"{pluralize(self.files, 'save')} checked, {self.damaged} damaged: {counts}."
        if tally["error"] or tally["warning"] or any(each.code == "no-map" for each in self):
            return line
        if self.files == 1:
            return f"{line} It is sound."
        return f"{line} All are sound."

    def to_json(self) -> dict[str, Any]:
        counts = {f"{each}s": self.counted_as(each) for each in SEVERITIES}
        summary = {"files": self.files, "damaged": self.damaged, **counts}
        return {"findings": [finding.to_json() for finding in self], "summary": summary}

    def __str__(self) -> str:
        lines: list[str] = []
        for file, findings in groupby(self.notable, key=lambda finding: finding.file):
            prefix = f"{file}: " if self.files > 1 else ""
            for group in grouped(findings):
                lines += [f"{prefix}{group.lead}", *(f"  {line}" for line in group.lines)]
        return as_text(*lines, self.summary)
