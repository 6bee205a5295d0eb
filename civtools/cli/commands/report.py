from pathlib import Path

import click

from civtools.analysis.report.report import report
from civtools.cli.options import FILE, force_option, json_option, output_option, save_argument
from civtools.cli.views.plain import show
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("report")
@save_argument
@click.argument("other", type=FILE, required=False)
@output_option("X.html", "The page to write.", required=True)
@force_option
@json_option
def command(file: Path, other: Path | None, output: Path, force: bool, as_json: bool) -> None:
    """Write an HTML page on one save, or on two. It works offline.

    \b
    Example:
      civtools report DEMO.SVE -o demo.html
    """
    from civtools.maps.page.page import to_html

    require_suffix(output, ".html", ".htm")
    show(write_file(output, to_html(report(file, other)).encode(), force=force), as_json)
