"""The `check` command."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from civtools.analysis.check import view
from civtools.analysis.check.check import check_each
from civtools.analysis.check.findings import Findings
from civtools.cli.options import DIFFERENT, FILE, expand_wildcards
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import long_work
from civtools.output.document import Document


@click.command("check")
@click.argument(
    "paths", metavar="SAVE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)
@click.option("--strict", is_flag=True, help="Exit with status 1 for warnings too.")
@click.option("--ignore", metavar="CODE", multiple=True, help="Accept the findings with this code.")
@reporting()
def command(paths: Sequence[Path], strict: bool, ignore: Sequence[str], printer: Printer) -> None:
    """Check saves for damage and hazards.

    A SAVE can also be a folder or a zip, which is searched for saves. The exit status is 1 if any
    save has an error.

    \b
    Example:
      civtools check DEMO.SVE
    """
    findings = Findings(strict=strict)
    results, total = check_each(paths, ignore, **long_work("Checking"))
    if printer.format == "terminal":
        printer.print_live(_live_report(results, total, findings, printer.show_all))
    else:
        for result in results:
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
