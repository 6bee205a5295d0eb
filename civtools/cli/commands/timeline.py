"""The `timeline` command: one game through its saves."""

from pathlib import Path

import click

from civtools.analysis.timeline.timeline import Timeline, timeline
from civtools.cli.options import FILE, force_option, json_option, output_option
from civtools.cli.sheets import SheetOptions
from civtools.cli.views.plain import print_results, show
from civtools.cli.views.screen import Screen
from civtools.cli.views.timeline import show_timeline
from civtools.common.files import require_suffix
from civtools.editing.sheets.writing import lines_to_csv
from civtools.maps.page.timeline import timeline_to_html
from civtools.maps.pictures.lapse import to_gif
from civtools.storage.written import write_file


@click.command("timeline")
@click.argument("place", type=FILE)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--game", help="The game's number in `list`, if there are several.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the table for a spreadsheet.")
@output_option("X.html|X.gif|X.csv", "Write a page that plays, a time-lapse or the table.")
@force_option
@json_option
def command(
    place: Path,
    paths: tuple[str, ...],
    game: str | None,
    as_csv: bool,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Follow one game through its saves, or one save through its log.

    \b
    Example:
      civtools timeline DEMO.SVE -o game.gif
      civtools timeline . human.gold Greeks.rank
    """
    result = timeline(place, *paths, game=game)
    suffix = None
    if output:
        suffix = require_suffix(output, ".html", ".htm", ".gif", ".csv").suffix.lower()
    if as_csv or suffix == ".csv":
        sheet = SheetOptions(wanted=True, output=output, force=force)
        sheet.deliver_text(lines_to_csv(result.table), as_json)
    elif output:
        show(write_file(output, _render(result, suffix), force=force), as_json)
    elif as_json:
        # This JSON names the skipped files itself.
        print_results(result)
        return
    else:
        show_timeline(Screen(), result)
    for file, cause in result.skipped.items():
        Screen(stderr=True).say(f"Left out {file}: {cause}")


def _render(result: Timeline, suffix: str | None) -> bytes:
    if suffix == ".gif":
        return to_gif(result)
    return timeline_to_html(result).encode()
