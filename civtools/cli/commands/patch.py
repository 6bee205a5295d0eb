"""The `patch` command."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from civtools.changes.diff import LazyList
from civtools.cli.options import FILE, expand_wildcards, force_option, output_option
from civtools.cli.printer import Printer, print_json, reporting
from civtools.cli.progress import long_work
from civtools.cli.saving import write_save
from civtools.cli.shorthand import looks_like_file
from civtools.common.errors import MISSING, CivError
from civtools.common.wording import pluralize
from civtools.editing.patch.batch import Batch, Patched
from civtools.editing.patch.edits import Edit, as_edits
from civtools.editing.patch.patch import patch
from civtools.editing.patch.patch_file import read_edits
from civtools.editing.sheets.sheet import Sheet
from civtools.output.document import Notice
from civtools.storage.discovery import holds_several_saves


@click.command("patch")
@click.argument("file", metavar="SAVE...", type=FILE)
@click.argument("words", metavar="PATH=VALUE...", nargs=-1)
@click.option(
    "--from",
    "lists",
    metavar="FILE",
    type=FILE,
    multiple=True,
    help="Read edits from a patch file, a table from `inspect --csv`, or - for standard input.",
)
@click.option("--raw", is_flag=True, help="Accept any value that fits, and change no other field.")
@click.option(
    "--skip-missing", is_flag=True, help="Skip edits of a civ, city or unit that a save lacks."
)
@output_option("OUT.SVE|FOLDER", "Write the result here, with its MAP.")
@click.option("--in-place", is_flag=True, help="Replace each SAVE, and keep a backup.")
@force_option
@reporting()
def command(
    file: Path,
    words: tuple[str, ...],
    lists: tuple[Path, ...],
    raw: bool,
    skip_missing: bool,
    output: Path | None,
    in_place: bool,
    force: bool,
    printer: Printer,
) -> None:
    """Set values, such as a civ's gold or a city's size.

    Related fields are updated too. If any edit is refused, none is made in that save. PATH+=VALUE
    adds to a number, a set of flags or a list of routes, PATH-=VALUE subtracts or removes, and
    PATH*=FACTOR multiplies. A SAVE can also be a folder or a zip of saves.

    \b
    Example:
      civtools patch DEMO.SVE civs.Greeks.treasury=900 human.gold+=50 -o CIVIL1.SVE
    """
    typed = [word for word in words if not _is_place(word)]
    places = expand_wildcards(None, None, [file, *map(Path, filter(_is_place, words))])
    if not typed and not lists:
        raise click.UsageError("Give at least one PATH=VALUE, or --from FILE.")
    if output and in_place:
        raise click.UsageError("Give -o or --in-place, not both.")
    edits = [*(edit for each in lists for edit in _read_edits(each)), *as_edits(typed)]
    if _is_one_save(places, output):
        edited = patch(places[0], edits, raw=raw, skip_missing=skip_missing)
        printer.show(edited, write_save(edited.after, output, in_place, force))
    else:
        batch = Batch(edits, output, in_place, force, raw, skip_missing, printer.format == "json")
        _patch_many(batch, places, printer)


def _is_place(word: str) -> bool:
    return os.path.exists(word) if "=" in word else looks_like_file(word) or os.sep in word


def _read_edits(file: Path) -> list[Edit | Sheet]:
    return read_edits(sys.stdin.buffer if str(file) == "-" else file)


def _is_one_save(places: Sequence[Path], output: Path | None) -> bool:
    # A name without its suffix means the save, even if a folder has that name too.
    first, *others = places
    is_stem = any(os.path.isfile(f"{first}.{suffix}") for suffix in ("SVE", "sve"))
    return not (others or (output and output.is_dir())) and (
        is_stem or not holds_several_saves(first)
    )


def _patch_many(batch: Batch, places: Sequence[Path], printer: Printer) -> None:
    results, total = batch.run(places, **long_work("Patching"))
    saves = Patched()

    def as_json() -> Iterator[dict[str, Any]]:
        for result in results:
            saves.append(result._replace(changes=()))
            yield result.to_json()

    if printer.format == "json":
        print_json({"saves": LazyList(total, as_json)})
    else:
        saves += results
        is_dry_run = not batch.output and not batch.in_place
        hint = Notice("Nothing was written. Add -o FOLDER or --in-place to keep the changes.", "")
        printer.print([*saves.to_document(), *([hint] if is_dry_run else [])])
    if failed := saves.failed:
        first, error = failed[0], failed[0].error
        assert error is not None
        cause = f"{pluralize(len(failed), 'save')} failed. {first.file}: {first.cause}"
        subcode = "missing-in-batch" if error.subcode == MISSING else error.subcode
        raise CivError(cause, error.code, subcode=subcode)
