"""`recount`: the cached counters and ranks, counted afresh."""

from civtools.editing.session import Edited
from civtools.model.loading import SaveLike, opened
from civtools.rules.counters import refresh_counters


def recount(save: SaveLike) -> Edited:
    """Refresh counters and ranks, as a whole turn does."""
    with opened(save) as before:
        before.require_map()
        after = before.copy()
        refresh_counters(after)
    wild = any(not unit.has_known_type for unit in after.units)
    wild = wild or any(not after.civs.get(city.owner) for city in after.cities)
    remark = "Units of no known type and cities of no known civ are damage, and were not counted."
    return Edited(before, after, [remark] if wild else [])
