"""The `timeline` command: one game through its saves."""

from pathlib import Path

import click

from civtools.analysis.inspect.columns import plain_cell
from civtools.analysis.timeline.timeline import Timeline, timeline
from civtools.analysis.timeline.view import skipped_notices
from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.sheets import show_table_as_csv
from civtools.common.files import require_suffix
from civtools.maps.page.timeline import timeline_to_html
from civtools.maps.pictures.gif import to_gif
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
    result = timeline(place, *paths, game=game)
    suffix = None
    if output:
        suffix = require_suffix(output, ".html", ".htm", ".gif", ".csv").suffix.lower()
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
        click.echo(render_text(skipped_notices(result)), err=True)


def _render(result: Timeline, suffix: str | None) -> bytes:
    if suffix == ".gif":
        return to_gif(result)
    return timeline_to_html(result).encode()
