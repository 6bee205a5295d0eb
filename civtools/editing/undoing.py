"""Bringing a save back from its newest backup."""

from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.storage.finding import locate, pair_to_write
from civtools.storage.names import is_backup
from civtools.storage.pair import Pair
from civtools.storage.writing import restore_pair


class Undone(NamedTuple):
    """The files that were brought back, from which backup, and where the game they replaced is."""

    restored: list[Path]
    source: Path
    backups: list[Path]

    def to_json(self) -> dict[str, Any]:
        """Give the names of the files as JSON data."""
        return fields_of(self)

    def __str__(self) -> str:
        lines = [f"Brought back {listed(self.restored)} from {self.source.name}."]
        if self.backups:
            lines.append(f"The game that was undone is kept as {listed(self.backups)}.")
        return as_text(*lines)


def undo_last_write(file: Path | None) -> Undone:
    """Put a save's newest backup in its place. A save that has no file is refused."""
    if file is None or is_backup(file.name):
        raise CivError("name the file of the save itself", "bad-argument", file=file)
    written, source = restore_pair(_find_pair(file))
    return Undone(written.files, source, written.backups)


def _find_pair(file: Path) -> Pair:
    """Find where a save is, or where it was if only its backups are left."""
    try:
        return locate(file)
    except CivError as error:
        if error.code != "no-such-file":
            raise
        return pair_to_write(file)
