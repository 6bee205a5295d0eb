"""`patch`: setting fields by their paths."""

from civtools.editing.patch.edits import Edits
from civtools.editing.patch.patch import apply_patch
from civtools.editing.session import Edited
from civtools.model.loading import SaveLike, opened


def patch(save: SaveLike, edits: Edits, *, raw: bool = False) -> Edited:
    """Set fields by their paths, with what must change along: all of the edits, or none.

    A value is text as on the command line, or anything that `get` returns. With `raw`, any value
    that fits is set, and that field alone. The save that is given stays as it is.
    """
    with opened(save) as own:
        return apply_patch(own, edits, raw=raw)
