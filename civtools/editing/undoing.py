"""Bringing a save back from its newest backup."""

from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError, concerning
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.model.save import Save
from civtools.storage.backups import newest_backup
from civtools.storage.finding import locate, pair_to_write, zip_around
from civtools.storage.names import is_backup
from civtools.storage.pair import Contents, Pair
from civtools.storage.writing import lift_marker, restore_pair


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
        if not self.restored:
            lines = [
                f"There is no backup. The files stay as they are, and {self.source.name} is gone.",
                "The save can be opened again. Check it: its SVE and MAP may not belong together.",
            ]
        if self.backups:
            lines.append(f"The game that was undone is kept as {listed(self.backups)}.")
        return as_text(*lines)


def undo_last_write(file: Path | None, backup: Path | None = None) -> Undone:
    """Put a save's newest backup in its place, or else the one that is given."""
    if file is None or is_backup(file.name):
        raise CivError("name the file of the save itself", "bad-argument", file=file)
    pair = _find_pair(file)
    if backup is not None:
        written, source = restore_pair(pair, lambda: _given_backup(backup))
        return Undone(written.files, source, written.backups)
    with concerning(pair.path):
        if pair.marker.exists() and newest_backup(pair) is None:
            return Undone([], pair.marker, lift_marker(pair))
    written, source = restore_pair(pair, lambda: _newest_usable_backup(pair))
    return Undone(written.files, source, written.backups)


def _given_backup(backup: Path) -> Path:
    if not is_backup(backup.name) or zip_around(backup):
        raise CivError("this is no backup", "bad-name", file=backup)
    return locate(backup).path


def _newest_usable_backup(pair: Pair) -> Path:
    backup = newest_backup(pair)
    if backup is None:
        raise CivError("it has no backup to go back to", "no-such-file")
    damage = _damage_in(locate(backup).contents())
    if damage and not _damage_in(pair.contents()):
        cause = f"its newest backup, {backup.name}, is not put over a sound save: {damage}"
        raise CivError(cause, "which-backup")
    return backup


def _damage_in(contents: Contents) -> str | None:
    """Say why a pair's bytes are no game, if they are not."""
    if not contents.sve:
        return "it is empty"
    try:
        save = Save.from_bytes(contents.sve, contents.map)
    except CivError as error:
        return error.cause
    if save.damaged_map:
        return "its MAP is damaged"
    return None


def _find_pair(file: Path) -> Pair:
    """Find where a save is, or where it was if only its backups are left."""
    try:
        return locate(file)
    except CivError as error:
        if error.code != "no-such-file":
            raise
        return pair_to_write(file)
