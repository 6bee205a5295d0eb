"""`history`: the event log in words."""

from civtools.analysis.history.history import History, tell_history
from civtools.model.loading import SaveLike, opened


def history(save: SaveLike, since: int | str | None = None) -> History:
    """Tell a save's event log in words, as far as it can be read, and its civil wars.

    `since` is a year, such as `-1000` or `"1500AD"`, or a turn, as `"turn 200"`.
    """
    with opened(save) as own:
        return tell_history(own, since)
