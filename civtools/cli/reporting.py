"""What `replay` and `explain` share: whose rules to follow, and a page beside their output."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import click

from civtools.cli.options import FILE
from civtools.common.files import require_suffix, staged_file
from civtools.common.results import to_jsonable
from civtools.rules.simulation import Ruleset

if TYPE_CHECKING:
    from civtools.analysis.explain.explanation import Explanation
    from civtools.analysis.replay.replay import Replay

report_option = click.option(
    "--report", "page", metavar="X.html", type=FILE, help="Also write a before-and-after page."
)
rules_option = click.option(
    "--rules",
    type=click.Choice(get_args(Ruleset), case_sensitive=False),
    default="game",
    show_default=True,
    help="As the game does it, or as the forum write-up says.",
)


class Reported(NamedTuple):
    """The file of the page that `--report` wrote, or None if none was asked for."""

    file: Path | None

    def to_json(self) -> dict[str, Any]:
        """Give the file's name as JSON data."""
        return {"report": to_jsonable(self.file)}


@contextmanager
def staged_report(
    result: Replay | Explanation, file: Path | None, force: bool
) -> Iterator[Reported]:
    """Write the page, if one is asked for, once the block has succeeded."""
    if file is None:
        yield Reported(None)
        return
    # Only a command that writes a page should pay for loading the templates.
    from civtools.analysis.report.report import report
    from civtools.maps.page.page import to_html

    require_suffix(file, ".html", ".htm")
    with staged_file(file, to_html(report(result)).encode(), force=force):
        yield Reported(file)
