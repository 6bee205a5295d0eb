import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from civtools.analysis.check.check import check
from civtools.cli.options import DIFFERENT, FILE, expand_wildcards, json_option
from civtools.cli.views.check import showing_progress
from civtools.cli.views.plain import print_results, print_utf8
from civtools.cli.views.screen import Screen


@click.command("check")
@click.argument(
    "paths", metavar="SAVE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)
@click.option("--markdown", is_flag=True, help="Print a report to paste into a bug tracker.")
@click.option("--all", "everything", is_flag=True, help="List every finding, not in groups.")
@json_option
def command(paths: Sequence[Path], markdown: bool, everything: bool, as_json: bool) -> None:
    """Look for damage and hazards. Folders and zips are searched. Status 1 means an error.

    \b
    Example:
      civtools check DEMO.SVE
    """
    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    screen = Screen()
    with_findings = not (as_json or markdown)
    with showing_progress(screen, with_findings, everything) as progress:
        findings = check(*paths, progress=progress, processes=os.cpu_count() or 1)
    if as_json:
        print_results(findings)
    elif markdown:
        from civtools.maps.markdown import to_markdown

        print_utf8(to_markdown(findings))
    else:
        screen.say(findings.summary, "bold")
    if findings.damaged:
        sys.exit(DIFFERENT)
