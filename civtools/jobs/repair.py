"""`repair`: fixing what other fields, or another save, show to be wrong."""

from civtools.common.errors import CivError
from civtools.editing.repair.repair import Repaired, repair_save, repair_unreadable
from civtools.model.loading import SaveLike, load_as, opened, own_copy
from civtools.model.save import Save


def repair(save: SaveLike, earlier: SaveLike | None = None) -> Repaired:
    """Repair a copy of a save, and report what could not be repaired.

    An `earlier` save of the same game restores what play cannot have changed since. A copy from
    the same turn restores any damage.
    """
    source = own_copy(earlier)
    try:
        with opened(save) as own:
            return repair_save(own, source)
    except CivError as error:
        if source is None or error.code != "bad-format" or isinstance(save, Save):
            raise
        return repair_unreadable(load_as(save, source.edition), source, error)
