from pathlib import Path

import click

from civtools.cli.options import (
    FILE,
    announce,
    force_option,
    json_option,
    output_option,
    save_argument,
)
from civtools.common.errors import concerning
from civtools.common.files import require_suffix, write_file
from civtools.model.loading import load


@click.command("report")
@save_argument
@click.argument("other", type=FILE, required=False)
@output_option("X.html", "The page to write.", required=True)
@force_option
@json_option
def report_command(
    file: Path, other: Path | None, output: Path, force: bool, as_json: bool
) -> None:
    """Write an HTML page on one save, or on two. It works offline.

    \b
    Example:
      civtools report DEMO.SVE -o demo.html
    """
    from civtools.render.page.page import comparison_page, save_page

    require_suffix(output, ".html", ".htm")
    saves = [load(path) for path in (file, other) if path]
    for save in saves:
        with concerning(save.path):
            save.require_map()
    page = comparison_page(*saves) if other else save_page(*saves)
    write_file(output, page.encode(), force=force)
    announce(output, as_json)
