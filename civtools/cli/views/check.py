"""Findings on the screen, as they come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from civtools.analysis.check.findings import Findings
from civtools.analysis.check.groups import grouped, one_by_one
from civtools.cli.views.screen import Screen

_STYLES = {"error": "red", "warning": "yellow", "note": ""}


@contextmanager
def showing_progress(
    screen: Screen, with_findings: bool, everything: bool
) -> Iterator[Callable[[Findings, int], None]]:
    """Give a function that shows one save's findings, and moves a bar on where there are many."""
    from rich.progress import Progress

    # Findings can pass above the bar only where both go through one console.
    console = screen.console if screen.console.is_terminal else Screen(stderr=True).console
    hidden = not console.is_terminal
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task("Checking", visible=False)

        def step(findings: Findings, total: int) -> None:
            bar.update(task, total=total, advance=1, visible=True)
            if with_findings:
                _show(screen, findings, everything)

        yield step


def _show(screen: Screen, findings: Findings, everything: bool) -> None:
    if findings.notable:
        screen.say(str(findings[0].file), "bold")
    for group in (one_by_one if everything else grouped)(findings.notable):
        lead = group.lead
        screen.say(f"{lead.severity} {lead.code} at {lead.path}", _STYLES[group.severity], 2)
        screen.say(lead.message, indent=4)
        screen.say_all(group.lines, indent=4)
