"""The `check` command."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from civtools.analysis.check import view
from civtools.analysis.check.check import checking
from civtools.analysis.check.findings import Findings
from civtools.cli.options import DIFFERENT, FILE, expand_wildcards
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import progress_bar
from civtools.output.document import Document


@click.command("check")
@click.argument(
    "paths", metavar="SAVE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)
@reporting()
def command(paths: Sequence[Path], printer: Printer) -> None:
    """Check saves for damage and hazards.

    A SAVE can also be a folder or a zip, which is searched for saves. The exit status is 1 if any
    save has an error.

    \b
    Example:
      civtools check DEMO.SVE
    """
    findings = Findings()
    with (
        checking(paths, processes=os.cpu_count() or 1) as (results, total),
        progress_bar("Checking", results, total) as tracked,
    ):
        if printer.format == "terminal":
            printer.print(_live_report(tracked, total, findings, printer.show_all))
        else:
            for result in tracked:
                findings.include(result)
            printer.show(findings)
    if not findings.ok:
        sys.exit(DIFFERENT)


def _live_report(
    results: Iterable[Findings], total: int, findings: Findings, show_all: bool
) -> Document:
    """Yield each save's findings as they arrive, and collect them in `findings`."""
    for result in results:
        findings.include(result)
        if total > 1:
            yield from view.save_section(result.checked[0].file, result.notable)
    yield from view.verdict_blocks(findings)
    if total == 1:
        yield from view.finding_blocks(findings.notable)
    # A healthy save takes one line, with no hint about --all.
    if show_all:
        yield view.checked_saves(findings)
