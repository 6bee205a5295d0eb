"""The findings of a check or an audit, as a report for a bug tracker or a forum."""

import re
from collections import defaultdict
from importlib.metadata import version

from civtools.analysis.audit.audit import Audit, Audits
from civtools.analysis.check.findings import Findings
from civtools.analysis.check.groups import FindingGroup, grouped
from civtools.common.wording import printable, shorten_names
from civtools.validation.finding import Finding

_TABLE_HEAD = ["| Severity | Code | Path | Finding |", "|---|---|---|---|"]


def to_markdown(findings: Findings | Audit | Audits) -> str:
    """Write a check or an audit in Markdown. It names files without the folders that they share."""
    if isinstance(findings, Audit):
        lines = _audit_lines(Audits([findings], {}))
    elif isinstance(findings, Audits):
        lines = _audit_lines(findings)
    else:
        lines = _check_lines(findings)
    return "\n".join(lines) + "\n"


def _audit_lines(audits: Audits) -> list[str]:
    files = [audit.file or "saved game" for audit in audits.saves] + list(audits.refused)
    _, paths = shorten_names(files)
    names = {file: _code(path.as_posix()) for file, path in zip(files, paths, strict=True)}
    lines = [f"### Audited with civtools {version('civtools')}"]
    if len(files) > 1:
        lines += ["", audits.verdict]
    for file, audit in zip(files, audits.saves, strict=False):
        lines += ["", f"{names[file]}: **{audit.verdict}**", ""]
        for finding in audit.findings:
            where = f"{_code(finding.code)} at {_code(finding.path)}"
            lines.append(f"- **{finding.grade}**, {where}: {_code(finding.message)}")
        lines += [f"- {_code(note)}" for note in audit.remarks]
    for file, cause in audits.refused.items():
        lines += ["", f"{names[file]} was not audited: {_code(cause)}"]
    return lines


def _check_lines(findings: Findings) -> list[str]:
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
    return lines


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
