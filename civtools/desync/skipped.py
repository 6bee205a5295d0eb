"""The files that a comparison did not use, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from civtools.common.wording import some_of


class Skipped(NamedTuple):
    """A file that was not used. `is_evidence` where it is a state, and so could hide a desync."""

    file: str
    reason: str
    is_evidence: bool = False

    def __str__(self) -> str:
        return f"{self.file}: {self.reason}"

    def to_json(self) -> dict[str, str]:
        """Give the file and the reason as JSON data."""
        return {"file": self.file, "reason": self.reason}


def skipped_lines(skipped: Iterable[Skipped]) -> Iterator[str]:
    """Name what was left out, with one line for the files that share a reason."""
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason].append(each.file)
    for reason, files in by_reason.items():
        yield f"Left out {some_of(files, 4)}: {reason}."
