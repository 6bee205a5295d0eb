"""`undo`: a save as it was before the last write."""

from pathlib import Path

from civtools.common.errors import FileName
from civtools.editing.undoing import Undone as Undone
from civtools.editing.undoing import undo_last_write
from civtools.model.loading import SaveLike
from civtools.model.save import Save


def undo(save: SaveLike, backup: FileName | None = None) -> Undone:
    """Restore a save to its state before the last write. Call it again to go further back.

    `backup` names a backup to copy instead of the newest. This also recovers a save whose write was
    interrupted. The replaced game is kept.
    """
    file = save.path if isinstance(save, Save) else Path(save)
    if backup is None:
        return undo_last_write(file)
    return undo_last_write(file, Path(backup))
