"""`undo`: a save as it was before the last write."""

from pathlib import Path

from civtools.editing.undoing import Undone as Undone
from civtools.editing.undoing import undo_last_write
from civtools.model.loading import SaveLike
from civtools.model.save import Save


def undo(save: SaveLike) -> Undone:
    """Bring back a save as it was before the last write; called again, as before the one before.

    This also mends a pair whose writer was killed. The game that is replaced is kept too.
    """
    if isinstance(save, Save):
        return undo_last_write(save.path)
    return undo_last_write(Path(save))
