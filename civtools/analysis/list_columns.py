"""The columns that can be added to a listing of saves."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from civtools.common.errors import CivError, UnknownNameError
from civtools.model.paths.tree import value_at
from civtools.save import Save

# A comma before a digit is part of a tile's position.
_SEPARATOR = re.compile(r",(?!\d)")


def _score(save: Save, earlier: Save | None) -> int:
    # The imports of these columns are slow, and most listings have none.
    from civtools.analysis.turn.score import score_of

    return score_of(save).total


def _rating(save: Save, earlier: Save | None) -> int:
    from civtools.analysis.turn.score import score_of

    return score_of(save).rating


def _audit(save: Save, earlier: Save | None) -> str:
    from civtools.analysis.audit.audit import audit

    result = audit(save, earlier)
    if result.impossible:
        verdict = "impossible"
    elif result.descends is False:
        verdict = "another game"
    elif result.damaged:
        verdict = "damaged"
    else:
        verdict = "unusual" if result.findings else "no findings"
    return verdict if save.has_map else f"{verdict} in the SVE"


_CALCULATED: dict[str, Callable[[Save, Save | None], Any]] = {
    "score": _score,
    "rating": _rating,
    "population": lambda save, _: sum(city.size for city in save.human.cities),
    "cities": lambda save, _: len(save.human.cities),
    "audit": _audit,
}


def split_columns(lists: Iterable[str]) -> list[str]:
    """Return the columns in some comma-separated lists."""
    words = (word.strip() for each in lists for word in _SEPARATOR.split(each))
    return [
        word.lower() if word.lower().lstrip("-") in _CALCULATED else word for word in words if word
    ]


def column_value(save: Save, column: str, earlier: Save | None) -> Any:
    """Return a save's value in a column, or the error that says why it has none."""
    try:
        if column in _CALCULATED:
            return _CALCULATED[column](save, earlier)
        return value_at(save, column)
    except CivError as error:
        # The traceback would keep the save in memory.
        return copy(error)


def without_errors(
    columns: Sequence[str], values: Mapping[str, Mapping[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Replace errors and missing values with None. Raise one for a path that no save has."""
    for column in columns:
        cells = [row[column] for row in values.values() if row]
        if cells and all(isinstance(cell, UnknownNameError) for cell in cells):
            raise cells[0]
    return {
        file: {
            column: None if isinstance(row.get(column), CivError) else row.get(column)
            for column in columns
        }
        for file, row in values.items()
    }
