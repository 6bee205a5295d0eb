"""`civtools diff`: what differs between two saves or other states."""

import sys
from pathlib import Path

import click

from civtools.analysis.diff.diff import diff
from civtools.cli.compare_options import state_options
from civtools.cli.options import DIFFERENT, FILE, all_option, json_option
from civtools.cli.views.diff import show_verdict
from civtools.cli.views.plain import print_json
from civtools.cli.views.screen import Screen
from civtools.desync.options import CompareOptions


@click.command("diff")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@all_option
@state_options
@json_option
def command(
    a: Path, b: Path, everything: bool, compare_options: CompareOptions, as_json: bool
) -> None:
    """Show what differs between two saves or other states.

    \b
    Example:
      civtools diff DEMO.SVE CIVIL2.SVE
    """
    found = diff(a, b, compare_options)
    if as_json:
        print_json(found.to_json(everything))
    else:
        show_verdict(Screen(), a, b, found, everything)
    if not found.equal:
        sys.exit(DIFFERENT)
