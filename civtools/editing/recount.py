"""Recalculating the cached counters and ranks."""

from civtools.editing.session import Edited
from civtools.rules.counters import refresh_counters
from civtools.save import SaveLike, opened


def recount(save: SaveLike) -> Edited:
    """Recalculate every civ's counters and rank, as a full turn does."""
    with opened(save) as before:
        before.require_map()
        after = before.copy()
        refresh_counters(after)
    after.mark_as_result(before)
    has_invalid_unit = any(not unit.has_known_type for unit in after.units)
    has_invalid_city = any(not after.civs.get(city.owner) for city in after.cities)
    remarks = []
    if has_invalid_unit or has_invalid_city:
        remarks.append(
            "The save is damaged: units with an unknown type and cities with an unknown owner "
            "were not counted."
        )
    return Edited(before, after, remarks, requested=frozenset([("civs",)]))
