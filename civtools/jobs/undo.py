"""`undo`: a save as it was before the last write."""

from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.results import as_text, fields_of
from civtools.common.wording import listed
from civtools.model.loading import SaveLike
from civtools.model.save import Save
from civtools.storage.finding import locate, pair_to_write
from civtools.storage.names import is_backup
from civtools.storage.writing import restore_pair


class Undone(NamedTuple):
    """The files that were brought back, from which backup, and where the game they replaced is."""

    restored: list[Path]
    source: Path
    backups: list[Path]

    def to_json(self) -> dict[str, Any]:
        return fields_of(self)

    def __str__(self) -> str:
        kept = [f"The game that was undone is kept as {listed(self.backups)}."] * bool(self.backups)
        return as_text(f"Brought back {listed(self.restored)} from {self.source.name}.", *kept)


def undo(save: SaveLike) -> Undone:
    """Bring back a save as it was before the last write; called again, as before the one before.

    This also mends a pair whose writer was killed. The game that is replaced is kept too.
    """
    file = save.path if isinstance(save, Save) else Path(save)
    if file is None or is_backup(file.name):
        raise CivError("name the file of the save itself", "bad-argument", file=file)
    try:
        pair = locate(file)
    except CivError as error:
        if error.code != "no-such-file":
            raise
        pair = pair_to_write(file)
    written, source = restore_pair(pair)
    return Undone(written.files, source, written.backups)
