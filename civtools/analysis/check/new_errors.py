"""Keeping a save that was damaged by hand from being written."""

from civtools.analysis.check.check import find_faults
from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.model.save import Save


def refuse_new_errors(as_given: Save, changed: Save) -> None:
    """Refuse a changed save that has an error which it did not have as it was given."""
    known = {finding.key for finding in find_faults(as_given)}
    errors = [
        finding
        for finding in find_faults(changed)
        if finding.severity == "error" and finding.key not in known
    ]
    if errors:
        cause = (
            f"nothing was written, as the save now has {counted(len(errors), 'new error')}. "
            f"{errors[0].message}. An edit or a patch would keep the other fields in step"
        )
        raise CivError(cause, "would-damage", file=changed.path, path=errors[0].path)
