"""The `timeline` command: one game through its saves."""

from pathlib import Path

import click

from civtools.analysis.inspect.columns import plain_cell
from civtools.analysis.timeline.snapshots import snapshots_of
from civtools.analysis.timeline.timeline import (
    DEFAULT_COLUMNS,
    Timeline,
    files_of_game,
    timeline_of_saves,
)
from civtools.analysis.timeline.view import live_timeline, skipped_notices
from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.progress import FEW_SAVES, long_work
from civtools.cli.sheets import show_table_as_csv
from civtools.common.files import require_suffix
from civtools.output.document import Table
from civtools.output.text import render_text
from civtools.storage.written import write_file


@click.command("timeline")
@click.argument("place", type=FILE)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--game", help="The game's number in `list`, if there are several.")
@output_option("X.html|X.gif|X.csv", "Write an animated page, a time-lapse or the table.")
@force_option
@reporting(csv=True)
def command(
    place: Path,
    paths: tuple[str, ...],
    game: str | None,
    output: Path | None,
    force: bool,
    printer: Printer,
) -> None:
    """Follow a game through its saves.

    PLACE is a folder or a zip, and each PATH becomes a column. For a single save, the events come
    from its log.

    \b
    Example:
      civtools timeline DEMO.SVE -o game.gif
      civtools timeline . human.gold Greeks.rank
    """
    suffix = None
    if output:
        suffix = require_suffix(output, ".html", ".htm", ".gif", ".csv").suffix.lower()
    work = long_work("Reading")
    files = files_of_game([place], game, work["processes"])
    if printer.format == "terminal" and not output and not paths and len(files.rows) > FEW_SAVES:
        snapshots = snapshots_of(files.sources, list(DEFAULT_COLUMNS), **work)
        printer.print_live(live_timeline(files, snapshots))
        return
    result = timeline_of_saves(files.sources, paths, files.skipped, **work)
    if printer.format == "csv" or suffix == ".csv":
        header, *rows = result.table
        table = Table(header, [[plain_cell(value) for value in row] for row in rows])
        show_table_as_csv(printer, table, output, force)
    elif output:
        printer.show(write_file(output, _render(result, suffix), force=force))
    else:
        printer.show(result)
        return
    if result.skipped:
        click.echo(render_text(skipped_notices(result.skipped)), err=True)


def _render(result: Timeline, suffix: str | None) -> bytes:
    # Pillow and Jinja are slow to import, and the table needs neither.
    from civtools.maps.page.timeline import timeline_to_html
    from civtools.maps.pictures.gif import to_gif

    if suffix == ".gif":
        return to_gif(result)
    return timeline_to_html(result).encode()
