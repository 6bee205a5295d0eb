import sys
from pathlib import Path

import click

from civtools.analysis.explain.explain import explain
from civtools.cli.options import DIFFERENT, FILE, force_option, json_option
from civtools.cli.reporting import report_option, rules_option, staged_report
from civtools.cli.views.plain import print_results, show
from civtools.rules.simulation import Ruleset


@click.command("explain")
@click.argument("before", type=FILE)
@click.argument("after", type=FILE)
@rules_option
@report_option
@force_option
@json_option
def command(
    before: Path, after: Path, rules: Ruleset, page: Path | None, force: bool, as_json: bool
) -> None:
    """Tell which cities fell between two saves, and what came of it.

    The status is 0 only where the rules give AFTER to the byte.

    \b
    Example:
      civtools explain DEMO.SVE CIVIL2.SVE
    """
    told = explain(before, after, rules=rules)
    with staged_report(told, page, force) as reported:
        pass
    if as_json:
        print_results(told, reported)
    else:
        show(told, as_json, hang=4)
        click.echo(f"\nWrote {page}.\n" if page else "", nl=False)
    if not told.exact:
        sys.exit(DIFFERENT)
