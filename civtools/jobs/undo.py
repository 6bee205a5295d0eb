"""`undo`: a save as it was before the last write."""

from pathlib import Path

from civtools.common.errors import FileName
from civtools.editing.undoing import Undone as Undone
from civtools.editing.undoing import undo_last_write
from civtools.model.loading import SaveLike
from civtools.model.save import Save


def undo(save: SaveLike, backup: FileName | None = None) -> Undone:
    """Bring back a save as it was before the last write; called again, as before the one before.

    `backup` names another than the newest. This also mends a pair whose writer was killed. The game
    that is replaced is kept too.
    """
    file = save.path if isinstance(save, Save) else Path(save)
    if backup is None:
        return undo_last_write(file)
    return undo_last_write(file, Path(backup))
