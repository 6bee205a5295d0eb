"""The findings of a check, as a report for a bug tracker."""

import re
from collections import defaultdict
from importlib.metadata import version

from civtools.analysis.check.finding import Finding
from civtools.analysis.check.findings import Findings
from civtools.analysis.check.groups import FindingGroup, grouped
from civtools.common.wording import printable, shorten_names

_TABLE_HEAD = ["| Severity | Code | Path | Finding |", "|---|---|---|---|"]


def to_markdown(findings: Findings) -> str:
    """Write a check's result in Markdown. It names files without the folders that they share."""
    _, names = shorten_names([file or "saved game" for file, _ in findings.checked])
    by_file: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in findings.notable:
        by_file[finding.file].append(finding)
    lines = [f"### Checked with civtools {version('civtools')}", "", findings.summary]
    for name, (file, game) in zip(names, findings.checked, strict=True):
        lines += ["", f"{_code(name.as_posix())}: {_code(game)}"]
        if by_file[file]:
            lines += ["", *_TABLE_HEAD]
            lines += [_row(group) for group in grouped(by_file[file])]
    return "\n".join(lines) + "\n"


def _row(group: FindingGroup) -> str:
    lead = group.lead
    text = lead.message
    if group.others:
        text = " ".join([f"{lead.message}.", *group.lines])
    cells = [group.severity, _code(lead.code), _code(lead.path), _code(text)]
    return f"| {' | '.join(cells)} |"


def _code(text: str) -> str:
    """Make a code span, in which no name from a save can mention a person, link, or end a cell."""
    escaped = printable(text).replace("|", "\\|")
    backtick_runs = re.findall("`+", text)
    if not backtick_runs:
        return f"`{escaped}`"
    fence = max(backtick_runs, key=len) + "`"
    return f"{fence} {escaped} {fence}"
