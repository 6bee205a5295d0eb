"""`check`: damage and hazards."""

from collections.abc import Callable
from pathlib import Path

from civtools.analysis.check.check import check_places
from civtools.analysis.check.findings import Findings
from civtools.model.loading import SaveLike
from civtools.model.save import Save


def check(
    *saves: SaveLike, progress: Callable[[Findings, int], None] | None = None, processes: int = 1
) -> Findings:
    """Look for damage and hazards in saves, and in all the saves of folders.

    A file that cannot be read is a finding, unless it is the only one named. `progress` is given
    each save's findings as they come, and the number of saves. Many files are shared out among up
    to so many `processes`.
    """
    places = [each if isinstance(each, Save) else Path(each) for each in saves]
    return check_places(places, progress, processes)
