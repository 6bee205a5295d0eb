import sys
from pathlib import Path

import click

from civtools.cli.options import DIFFERENT, FILE, all_option, ignore_option, json_option, print_json
from civtools.cli.views.changes import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.wording import counted
from civtools.jobs.diff.diff import diff


@click.command("diff")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@all_option
@ignore_option
@json_option
def diff_command(
    a: Path, b: Path, everything: bool, ignore: tuple[str, ...], as_json: bool
) -> None:
    """Show what differs between two saves or other states.

    \b
    Example:
      civtools diff DEMO.SVE AFTER.SVE
    """
    found = diff(a, b, ignore)
    if as_json:
        print_json(found.to_json())
    else:
        screen = Screen()
        total = counted(sum(1 for _ in found.leaves()), "change")
        screen.say(f"{a} and {b} {'are the same.' if found.equal else f'differ: {total}'}", "bold")
        show_diff(screen, found, everything)
    if not found.equal:
        sys.exit(DIFFERENT)
