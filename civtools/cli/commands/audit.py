"""The `audit` command."""

import sys
from pathlib import Path

import click

from civtools.analysis.audit.audit import (
    Audit,
    Audits,
    audit,
    audit_all,
    audit_each,
    files_to_audit,
)
from civtools.analysis.audit.view import live_audits
from civtools.cli.options import DIFFERENT, FILE, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import FEW_SAVES, long_work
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
    result: Audit | Audits
    if not holds_several_saves(file):
        printer.show(result := audit(file, earlier))
    elif printer.format == "terminal" and len(files := files_to_audit(file)) > FEW_SAVES:
        result = Audits([], {})
        results = audit_each(files, earlier, **long_work("Auditing"))
        printer.print_live(live_audits(files, results, result))
    else:
        printer.show(result := audit_all(file, earlier, **long_work("Auditing")))
    if result.impossible:
        sys.exit(DIFFERENT)
    if isinstance(result, Audits) and result.refused:
        raise CivError(f"{pluralize(len(result.refused), 'save')} could not be audited", file=file)
