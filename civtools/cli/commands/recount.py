"""The `recount` command."""

from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.editing.recount import recount
from civtools.editing.session import Edited


@click.command("recount")
@edits_a_save
def command(file: Path) -> Edited:
    """Recalculate each civ's cached counters and rank.

    \b
    Example:
      civtools recount DEMO.SVE -o CIVIL2.SVE
    """
    return recount(file)
