"""`audit`: whether play could have made a save."""

from pathlib import Path

from civtools.analysis.audit.audit import Audit, audit_save
from civtools.analysis.audit.folders import Audits, audit_place
from civtools.common.errors import FileName
from civtools.model.loading import SaveLike, opened, own_copy


def audit(save: SaveLike, earlier: SaveLike | None = None) -> Audit:
    """Look for what play cannot do, or was never seen to do.

    With an `earlier` save of the same game, also look at what has changed since.
    """
    with opened(save) as own:
        return audit_save(own, own_copy(earlier))


def audit_all(place: FileName, earlier: SaveLike | None = None) -> Audits:
    """Audit each save in a folder or a zip, alone or against one `earlier` save."""
    return audit_place(Path(place), own_copy(earlier))
