"""The `explain` command."""

import sys
from pathlib import Path

import click

from civtools.analysis.explain.explain import explain
from civtools.cli.options import DIFFERENT, FILE, force_option
from civtools.cli.printer import Printer, print_json, reporting
from civtools.cli.reporting import report_option, rules_option, staged_report
from civtools.output.document import Notice
from civtools.rules.simulation import Ruleset


@click.command("explain")
@click.argument("before", type=FILE)
@click.argument("after", type=FILE)
@rules_option
@report_option
@force_option
@reporting()
def command(
    before: Path, after: Path, rules: Ruleset, page: Path | None, force: bool, printer: Printer
) -> None:
    """Explain the captures and civil wars between two saves.

    The exit status is 0 only if replaying the captures reproduces AFTER exactly.

    \b
    Example:
      civtools explain DEMO.SVE CIVIL2.SVE
    """
    result = explain(before, after, rules=rules)
    with staged_report(result, page, force) as reported:
        pass
    if printer.format == "json":
        print_json({**result.to_json(), **reported.to_json()})
    else:
        printer.print([*result.to_document(), *([Notice(f"Wrote {page}.", "")] if page else [])])
    if not result.exact:
        sys.exit(DIFFERENT)
