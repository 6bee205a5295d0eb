import sys
from pathlib import Path

import click

from civtools.cli.options import DIFFERENT, FILE, all_option, ignore_option, json_option, print_json
from civtools.cli.views.changes import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.desync.diff.states import diff
from civtools.desync.formats.state import SaveState, read_state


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
    old, new = read_state(a), read_state(b)
    if isinstance(old, SaveState) != isinstance(new, SaveState):
        save, other = (a, b) if isinstance(old, SaveState) else (b, a)
        raise CivError(
            f"not a Civilization save (.SVE or .MAP), as {save} is", "no-such-file", file=other
        )
    found = diff(old, new, ignore)
    if as_json:
        print_json(found.to_json())
    else:
        screen = Screen()
        total = counted(sum(1 for _ in found.leaves()), "change")
        screen.say(f"{a} and {b} {'are the same.' if found.equal else f'differ: {total}'}", "bold")
        show_diff(screen, found, everything)
    if not found.equal:
        sys.exit(DIFFERENT)
