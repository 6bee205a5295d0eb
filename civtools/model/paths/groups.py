"""Path steps that match many things."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from civtools.common.name_match import as_integer, normalize_name
from civtools.common.path_syntax import ALL
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.save import City

# After a civ or a city, both words mean the land that it can work.
LAND_WORDS = ("land", "tiles")
# After these, any word is a name.
_TABLES_OF_NAMES = ("civs", "cities", "diplomacy", "explored", "kills", "unittypes")


def is_plural(steps: Sequence[str]) -> bool:
    """Return whether a path can match many nodes: by `*`, a rectangle, a unit type or `land`."""
    if ALL in steps or names_land(steps):
        return True
    for table, step in pairwise(steps):
        if normalize_name(table) == "tiles" and ":" in step:
            return True
        if normalize_name(table) == "units" and as_integer(step) is None:
            return True
    return False


def names_land(steps: Sequence[str]) -> bool:
    """Return whether a path goes through the land of a civ or a city."""
    return any(
        normalize_name(step) in LAND_WORDS and normalize_name(owner) not in _TABLES_OF_NAMES
        for owner, step in pairwise(steps)
    )


def land_of(cities: Iterable[City]) -> list[Position]:
    """Return the land tiles that the cities can work, without duplicates."""
    places = {
        place
        for city in cities
        if city.position.on_map
        for place in city.position.around(CITY_AREA)
        if not city.save.tiles[place].is_ocean
    }
    return sorted(places)
