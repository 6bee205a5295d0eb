"""`repair`: fixing what other fields, or another save, show to be wrong."""

from civtools.common.errors import CivError
from civtools.editing.repair.repair import Repaired, repair_save, repair_unreadable
from civtools.model.loading import SaveLike, load_as, opened
from civtools.model.save import Save


def repair(save: SaveLike, earlier: SaveLike | None = None) -> Repaired:
    """Repair a copy of a save, and report what could not be repaired.

    An `earlier` save of the same game restores what play cannot have changed since. A copy from
    the same turn restores any damage.
    """
    if earlier is None:
        with opened(save) as own:
            return repair_save(own)
    with opened(earlier) as source:
        pass
    try:
        with opened(save) as own:
            return repair_save(own, source)
    except CivError as error:
        if error.code != "bad-format" or isinstance(save, Save):
            raise
        return repair_unreadable(load_as(save, source.edition), source, error)
