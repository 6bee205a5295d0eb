"""The `timeline` command: one game through its saves."""

from pathlib import Path

import click

from civtools.analysis.timeline.timeline import Timeline, timeline
from civtools.analysis.timeline.view import skipped_notices
from civtools.cli.options import FILE, force_option, output_option
from civtools.cli.printer import Printer, reporting
from civtools.cli.sheets import SheetOptions
from civtools.common.files import require_suffix
from civtools.editing.sheets.writer import lines_to_csv
from civtools.maps.page.timeline import timeline_to_html
from civtools.maps.pictures.lapse import to_gif
from civtools.output.text import render_text
from civtools.storage.written import write_file


@click.command("timeline")
@click.argument("place", type=FILE)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--game", help="The game's number in `list`, if there are several.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV, for a spreadsheet.")
@output_option("X.html|X.gif|X.csv", "Write an animated page, a time-lapse or the table.")
@force_option
@reporting()
def command(
    place: Path,
    paths: tuple[str, ...],
    game: str | None,
    as_csv: bool,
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
    if as_csv and printer.format not in ("terminal", "json"):
        raise click.UsageError(f"Give --csv or --{printer.format}, not both.")
    result = timeline(place, *paths, game=game)
    suffix = None
    if output:
        suffix = require_suffix(output, ".html", ".htm", ".gif", ".csv").suffix.lower()
    if as_csv or suffix == ".csv":
        sheet = SheetOptions(wanted=True, output=output, force=force)
        sheet.deliver_text(lines_to_csv(result.table), printer.format == "json")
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
