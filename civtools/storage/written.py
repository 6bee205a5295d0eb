"""The result of writing files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from civtools.common.files import staged_file
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and
from civtools.output.document import Document, Notice, code
from civtools.output.result import Result, view


@dataclass(frozen=True)
class Written(Result):
    """The files that were written, and the backups of any that they replaced.

    `left_behind` has the companion files of a save that were not copied to its new name.
    """

    files: list[Path]
    backups: list[Path]
    changed: bool = True
    left_behind: tuple[Path, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the names of the files and backups as JSON data."""
        names = {"written": to_jsonable(self.files), "backups": to_jsonable(self.backups)}
        if self.left_behind:
            names["left_behind"] = to_jsonable(self.left_behind)
        return names

    @property
    def warnings(self) -> list[str]:
        """A line for each companion file that was not copied."""
        return [
            f"{file} was not copied. If your game needs it, copy it to the save's new name."
            for file in self.left_behind
        ]


@view
def _written(written: Written) -> Document:
    if not written.changed:
        yield Notice([code(written.files[0]), " already has this content."], "")
    elif written.files:
        yield Notice(f"Wrote {join_and(written.files)}.", "")
    if written.backups:
        yield Notice(f"Backup: {join_and(written.backups)}", "")
    yield from map(Notice, written.warnings)


def write_file(path: Path, data: bytes, *, force: bool = False) -> Written:
    """Write one file atomically."""
    with staged_file(path, data, force=force):
        return Written([path], [])
