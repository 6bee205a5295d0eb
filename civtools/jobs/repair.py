"""`repair`: mending what other fields show to be wrong."""

from civtools.editing.repair.repair import Repaired, repair_save
from civtools.model.loading import SaveLike, opened


def repair(save: SaveLike, earlier: SaveLike | None = None) -> Repaired:
    """Mend, on a copy, what other fields show to be wrong, and say why the rest is left.

    An `earlier` save of the same game also gives back what play cannot have changed.
    """
    with opened(save) as own:
        if earlier is None:
            return repair_save(own)
        with opened(earlier) as witness:
            return repair_save(own, witness)
