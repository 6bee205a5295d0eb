"""The `audit` command: whether play could have made a save."""

import sys
from pathlib import Path

import click

from civtools.analysis.audit.audit import Audit, Audits, audit, audit_all
from civtools.cli.options import DIFFERENT, FILE, json_option, save_argument
from civtools.cli.views.audit import show_audits
from civtools.cli.views.plain import print_results, print_utf8
from civtools.cli.views.screen import Screen
from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.maps.markdown import to_markdown
from civtools.storage.discovery import holds_several_saves


@click.command("audit")
@save_argument
@click.argument("earlier", type=FILE, required=False)
@click.option("--markdown", is_flag=True, help="Print a report to paste into a forum.")
@json_option
def command(file: Path, earlier: Path | None, markdown: bool, as_json: bool) -> None:
    """Tell whether play could have made a save, or each in a folder.

    An EARLIER save of the same game shows more. Status 1 means that something is impossible.

    \b
    Example:
      civtools audit DEMO.SVE
    """
    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    result: Audit | Audits
    if holds_several_saves(file):
        result = audit_all(file, earlier)
    else:
        result = audit(file, earlier)
    if as_json:
        print_results(result)
    elif markdown:
        print_utf8(to_markdown(result))
    else:
        show_audits(Screen(), result)
    if result.impossible:
        sys.exit(DIFFERENT)
    if isinstance(result, Audits) and result.refused:
        raise CivError(f"{pluralize(len(result.refused), 'save')} could not be audited", file=file)
