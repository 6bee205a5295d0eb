"""The `--rules` and `--report` options, which `replay` and `explain` share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from civtools.cli.options import FILE
from civtools.common.files import require_suffix, staged_file
from civtools.common.results import to_jsonable
from civtools.output.document import Document, Notice
from civtools.output.result import Result, view
from civtools.rules.simulation import Ruleset

if TYPE_CHECKING:
    from civtools.analysis.explain.explanation import Explanation
    from civtools.analysis.replay.replay import Replay

report_option = click.option(
    "--report",
    "page",
    metavar="X.html|X.png",
    type=FILE,
    help="Also write a before-and-after page or picture.",
)
rules_option = click.option(
    "--rules",
    type=click.Choice(get_args(Ruleset), case_sensitive=False),
    default="game",
    show_default=True,
    help="Follow the game's code, or the forum write-up.",
)


@dataclass(frozen=True)
class Reported(Result):
    """The file that `--report` wrote, or None without that option."""

    file: Path | None

    def to_json(self) -> dict[str, Any]:
        """Return the file's name as JSON data."""
        return {"report": to_jsonable(self.file)}


@view
def _reported(reported: Reported) -> Document:
    if reported.file:
        yield Notice(f"Wrote {reported.file}.", "")


@contextmanager
def staged_report(
    result: Replay | Explanation, file: Path | None, force: bool
) -> Iterator[Reported]:
    """Write the report, if one was requested, after the `with` block succeeds."""
    if file is None:
        yield Reported(None)
        return
    require_suffix(file, ".html", ".htm", ".png")
    with staged_file(file, _report_bytes(result, file), force=force):
        yield Reported(file)


def _report_bytes(result: Replay | Explanation, file: Path) -> bytes:
    # Only a command that writes a report should pay for loading the templates or Pillow.
    if file.suffix.lower() == ".png":
        from civtools.maps.pictures.comparison import replay_to_png

        return replay_to_png(result)
    from civtools.analysis.report.report import report
    from civtools.maps.page.page import to_html

    return to_html(report(result)).encode()
