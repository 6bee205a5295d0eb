"""The `diff` command."""

import sys
from pathlib import Path
from typing import Any

import click

from civtools.analysis.diff.diff import diff
from civtools.changes.view import comparison_blocks
from civtools.cli.compare_options import GroupedCommand, state_options
from civtools.cli.options import DIFFERENT, FILE, force_option, output_option
from civtools.cli.printer import Printer, print_json, print_utf8, reporting
from civtools.cli.progress import long_work
from civtools.common.errors import CivError
from civtools.common.files import require_suffix
from civtools.common.wording import pluralize
from civtools.desync.options import CompareOptions
from civtools.storage.discovery import holds_several_saves
from civtools.storage.written import write_file


@click.command("diff", cls=GroupedCommand)
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@click.option("--only", metavar="PATH", multiple=True, help="Show only the changes at this path.")
@click.option("--civ", metavar="CIV", multiple=True, help="Show only the changes of this civ.")
@click.option("--patch", is_flag=True, help="Print the edits that turn A into B, as a patch file.")
@click.option("--raw", is_flag=True, help="With --patch, set every field that differs.")
@output_option("X.patch", "With --patch, write the patch to this file.")
@force_option
@state_options
@reporting()
def command(
    a: Path,
    b: Path,
    only: tuple[str, ...],
    civ: tuple[str, ...],
    patch: bool,
    raw: bool,
    output: Path | None,
    force: bool,
    keywords: dict[str, Any],
    printer: Printer,
) -> None:
    """Show what differs between two saves, folders of saves, or other states.

    \b
    Example:
      civtools diff DEMO.SVE CIVIL2.SVE
      civtools diff DEMO.SVE CIVIL2.SVE --civ Greeks --patch
    """
    if (raw or output) and not patch:
        raise click.UsageError(f"{'--raw' if raw else '-o'} needs --patch.")
    selection: dict[str, Any] = {"only": only, "civ": civ}
    if patch:
        selection |= {"ignore": _ignored_paths(keywords), "raw": raw}
        is_equal = _show_patch(a, b, selection, output, force, printer)
    elif not (keywords["format"] or keywords["decode"]) and any(map(holds_several_saves, (a, b))):
        is_equal = _show_folders(a, b, selection | {"ignore": _ignored_paths(keywords)}, printer)
    else:
        result = diff(a, b, **selection, **keywords)
        if printer.format == "json":
            print_json(result.to_json(printer.show_all))
        else:
            printer.print(comparison_blocks(a, b, result))
        is_equal = result.equal
    if not is_equal:
        sys.exit(DIFFERENT)


def _ignored_paths(keywords: dict[str, Any]) -> tuple[str, ...]:
    """Return the ignored paths. Refuse the options that apply only to other games' states."""
    options = CompareOptions.of(**keywords)
    if options != CompareOptions(ignore=options.ignore):
        raise click.UsageError("The options for other games do not apply to a patch or to folders.")
    return options.ignore


def _show_patch(
    a: Path, b: Path, keywords: dict[str, Any], output: Path | None, force: bool, printer: Printer
) -> bool:
    # This imports all the editing code, which a plain diff should not wait for.
    from civtools.editing.patch.diff_patch import diff_patch

    result = diff_patch(a, b, **keywords)
    if output:
        target = require_suffix(output, ".patch", ".txt")
        written = write_file(target, result.text.encode(), force=force)
        printer.show(*([result] if printer.format == "json" else []), written)
    elif printer.format == "terminal":
        print_utf8(result.text)
    else:
        printer.show(result)
    if result.omitted and (output or (result.raw and printer.format == "terminal")):
        click.echo("civtools: the patch omits some differences; see its last lines", err=True)
    return result.equal


def _show_folders(a: Path, b: Path, keywords: dict[str, Any], printer: Printer) -> bool:
    from civtools.analysis.diff.folders import diff_folders

    result = diff_folders(a, b, **keywords, **long_work("Comparing"))
    printer.show(result)
    if result.failed:
        raise CivError(f"{pluralize(len(result.failed), 'save')} could not be compared")
    return result.equal
