"""`recount`: the cached counters and ranks, counted afresh."""

from civtools.editing.session import Edited
from civtools.rules.counters import refresh_counters
from civtools.save import SaveLike, opened


def recount(save: SaveLike) -> Edited:
    """Refresh counters and ranks, as a whole turn does."""
    with opened(save) as before:
        before.require_map()
        after = before.copy()
        refresh_counters(after)
    after.mark_as_result(before)
    has_wild_unit = any(not unit.has_known_type for unit in after.units)
    has_wild_city = any(not after.civs.get(city.owner) for city in after.cities)
    remarks = []
    if has_wild_unit or has_wild_city:
        remarks.append(
            "Units of no known type and cities of no known civ are damage, and were not counted."
        )
    return Edited(before, after, remarks)
