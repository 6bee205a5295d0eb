import sys
from pathlib import Path

import click

from civtools.cli.options import DIFFERENT, FILE, json_option
from civtools.cli.views.check import showing_progress
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.jobs.check.check import check


@click.command("check")
@click.argument("paths", metavar="SAVE...", type=FILE, nargs=-1, required=True)
@json_option
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Look for damage and hazards. Folders are searched. Status 1 means an error was found.

    \b
    Example:
      civtools check DEMO.SVE
    """
    screen = Screen()
    with showing_progress(screen, with_findings=not as_json) as progress:
        findings = check(*paths, progress=progress)
    if as_json:
        print_results(findings)
    else:
        screen.say(findings.summary, "bold")
    if findings.damaged:
        sys.exit(DIFFERENT)
