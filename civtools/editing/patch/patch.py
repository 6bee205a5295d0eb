"""Setting fields by path."""

from civtools.common.errors import CivError
from civtools.editing.brushes import describe_skipped
from civtools.editing.patch.edits import (
    Edit,
    Edits,
)
from civtools.editing.patch.patcher import Patcher, apply_patch
from civtools.editing.session import Edited, Session
from civtools.save import Save, SaveLike, opened


def patch(save: SaveLike, edits: Edits, *, raw: bool = False, skip_missing: bool = False) -> Edited:
    """Set fields by path, along with any fields that must change with them.

    Either all edits succeed or none does, and `save` itself is not modified. A value is text, as on
    the command line, or anything that `get` returns. With `raw`, any value that fits is accepted,
    and only that field changes. With `skip_missing`, an edit of a civ, city or unit that the save
    does not have is listed in `skipped` instead of failing.
    """
    with opened(save) as own:
        return apply_patch(own, edits, raw, skip_missing)


def patch_skipping_errors(before: Save, edits: Edits) -> tuple[Edited, list[Edit]]:
    """Apply a brush's edits, skipping those that fail. Return the result and the applied edits."""
    patcher = Patcher(Session(before), raw=False)
    made = []
    errors = []
    for edit in patcher.expand(edits):
        try:
            patcher.apply(edit)
            made.append(edit)
        except CivError as error:
            errors.append(error)
    if errors and not made:
        raise errors[0]
    if errors:
        patcher.session.remark([describe_skipped(errors)])
    return patcher.finish(), made
