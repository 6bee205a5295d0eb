"""`inspect`: a game on one screen."""

from civtools.analysis.inspect.inspect import Inspection, inspect_subject
from civtools.model.loading import SaveLike, opened


def inspect(
    save: SaveLike,
    section: str | None = None,
    subject: str | None = None,
    *,
    sort: str | None = None,
) -> Inspection:
    """Tabulate a save. The result has every section; `section` picks the one that it prints.

    `subject` narrows that to a civ or a city. It may also stand in the section's place. `sort`
    names the column to order the rows by, with `-` before it for a falling order.
    """
    with opened(save) as own:
        inspection = inspect_subject(own, section, subject, sort)
        if section or sort:
            # Work it out here, so that a refusal names the file.
            _ = inspection.rows
        return inspection
