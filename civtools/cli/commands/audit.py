"""The `audit` command."""

import sys
from pathlib import Path

import click

from civtools.analysis.audit.audit import Audits, audit, audit_all
from civtools.cli.options import DIFFERENT, FILE, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.storage.discovery import holds_several_saves


@click.command("audit")
@save_argument
@click.argument("earlier", type=FILE, required=False)
@reporting()
def command(file: Path, earlier: Path | None, printer: Printer) -> None:
    """Look for signs that a save was edited.

    SAVE can also be a folder or a zip of saves. With an EARLIER save of the same game, the changes
    since then are audited too. The exit status is 1 if anything is impossible in normal play.

    \b
    Example:
      civtools audit DEMO.SVE
    """
    result = audit_all(file, earlier) if holds_several_saves(file) else audit(file, earlier)
    printer.show(result)
    if result.impossible:
        sys.exit(DIFFERENT)
    if isinstance(result, Audits) and result.refused:
        raise CivError(f"{pluralize(len(result.refused), 'save')} could not be audited", file=file)
