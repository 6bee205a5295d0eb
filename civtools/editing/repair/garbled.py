"""Signs that stray bytes have hit a whole record, and not just the field that was noticed.

Each is too weak to be a finding. But to mend one field of such a record would hide the rest.
"""

from civtools.model.save import City, Unit
from civtools.model.tables import NO_ORDER, NONE

_BUILDING_BITS = 24
_UNUSED_WORKER_BITS = 0x1F << 21
# Far beyond what play stores in a city.
_MOST_FOOD_OR_SHIELDS = 2000
_HEADINGS = (*range(9), NO_ORDER)


def is_garbled(record: City | Unit) -> bool:
    """Tell whether a city or a unit has a value that the game does not write."""
    if isinstance(record, City):
        return _is_garbled_city(record)
    return _is_garbled_unit(record)


def _is_garbled_city(city: City) -> bool:
    routes = [route for route in city.routes if route != NONE]
    return bool(
        city.buildings.bits >> _BUILDING_BITS
        or city.workers.bits & _UNUSED_WORKER_BITS
        or max(abs(city.food), abs(city.shields)) > _MOST_FOOD_OR_SHIELDS
        or city.slot in routes
        or len(set(routes)) < len(routes)
    )


def _is_garbled_unit(unit: Unit) -> bool:
    first_city = unit.save.cities.get(0)
    has_foreign_first_city = first_city is not None and first_city.owner != unit.civ.slot
    has_zeroed_links = (unit.next, unit.home) == (0, 0)
    is_zeroed = has_zeroed_links and (unit.position == (0, 0) or has_foreign_first_city)
    return is_zeroed or unit.heading not in _HEADINGS
