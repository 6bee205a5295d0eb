"""`edit`: one of the larger edits, by its verb. Each is also a call of its own in the library."""

from collections.abc import Sequence

from civtools.common.naming import unknown_name
from civtools.editing.session import Edited
from civtools.editing.verbs import VERBS
from civtools.model.loading import SaveLike


def edit(save: SaveLike, verb: str, values: Sequence[object]) -> Edited:
    """Make the edit of a verb on a copy of the save, with its arguments' values in their order."""
    if verb not in VERBS:
        raise unknown_name("edit", verb, VERBS)
    return VERBS[verb].run(save, values)
