"""Findings on the screen, as they come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from civtools.cli.views.screen import Screen
from civtools.jobs.check.findings import Finding, Findings

_STYLES = {"error": "red", "warning": "yellow", "note": ""}


@contextmanager
def showing_progress(
    screen: Screen, with_findings: bool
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
                _show(screen, findings, alone=total == 1)

        yield step


def _show(screen: Screen, findings: list[Finding], alone: bool) -> None:
    # Nearly every save has stale counters; in a folder they would bury the rest.
    shown = [finding for finding in findings if alone or finding.code != "stale-counters"]
    if shown:
        screen.say(str(shown[0].file), "bold")
    for finding in shown:
        screen.say(
            f"{finding.severity} {finding.code} at {finding.path}", _STYLES[finding.severity], 2
        )
        screen.say(finding.message, indent=4)
