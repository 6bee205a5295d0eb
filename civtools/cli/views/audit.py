"""Audits on the screen."""

from civtools.analysis.audit.audit import Audit, Audits
from civtools.cli.views.screen import Screen

_STYLES = {"impossible": "red", "unusual": "yellow"}


def show_audits(screen: Screen, result: Audit | Audits) -> None:
    """Print each save's verdict, its findings, and what was not looked at."""
    if isinstance(result, Audit):
        _show(screen, result)
        return
    for audit in result.saves:
        _show(screen, audit)
        screen.say()
    for file, cause in result.refused.items():
        screen.say(f"{file} was not audited: {cause}.", "red", hang=2)
    screen.say(result.verdict, "bold")


def _show(screen: Screen, audit: Audit) -> None:
    screen.say(f"{audit.file}: {audit.verdict}", "bold")
    for finding in audit.findings:
        screen.say(f"{finding.grade} {finding.code} at {finding.path}", _STYLES[finding.grade], 2)
        screen.say(finding.message, indent=4)
    screen.say_all(audit.remarks, "dim", indent=2)
