"""The `--report` option: a page beside a command's own output."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.files import require_suffix, staged_file
from civtools.common.results import plain
from civtools.jobs.replay.replay import Replay


class Reported(NamedTuple):
    file: Path | None

    def to_json(self) -> dict[str, Any]:
        return {"report": plain(self.file)}


@contextmanager
def staged_report(result: Replay, file: Path | None, force: bool) -> Iterator[Reported]:
    """Write the page, if one is asked for, once the block has succeeded."""
    if file is None:
        yield Reported(None)
        return
    from civtools.jobs.report.report import report
    from civtools.render.page.page import to_html

    require_suffix(file, ".html", ".htm")
    with staged_file(file, to_html(report(result)).encode(), force=force):
        yield Reported(file)
