"""Finding the cities that fell between two saves."""

from typing import NamedTuple

from civformats.history import Entry, Kind
from civtools.model.geometry import Position
from civtools.model.save import City, Save
from civtools.rules.log import is_fall, is_full, shared_entries


class Fall(NamedTuple):
    """`slot` is None for a city that is newer than the first save, and `turn` with no entry."""

    name: str
    position: Position
    slot: int | None
    by: int
    turn: int | None


def find_falls(before: Save, after: Save) -> list[Fall]:
    """List them in the log's order, and then those that it lacks, capitals first."""
    falls: list[Fall] = []
    for entry in filter(is_fall, after.history[shared_entries(before, after) :]):
        if fall := _logged_fall(entry, before, after, falls):
            falls.append(fall)
    if before.game.turn == after.game.turn or is_full(after):
        known = {fall.slot for fall in falls}
        rest = (
            city for city in before.cities if city.slot not in known and _was_taken(city, after)
        )
        for city in sorted(rest, key=lambda city: not city.has_palace):
            heir = after.cities[city.slot].owner
            falls.append(Fall(city.title, city.position, city.slot, heir, None))
    return [fall for fall in falls if after.civs.get(fall.by)]


def _logged_fall(entry: Entry, before: Save, after: Save, earlier: list[Fall]) -> Fall | None:
    fields = entry.fields()
    place = Position(fields.x, fields.y)

    def likeness(city: City) -> tuple[bool, bool]:
        return city.name_id == fields.name_id, city.position == place

    city = max(before.cities, key=likeness, default=None)
    is_old = all if before.game.turn != after.game.turn else any
    city = city if city and is_old(likeness(city)) else None
    by = fields.civ
    if entry.kind is not Kind.CITY_CAPTURED:
        # A razed city's slot still names who razed it. One that starved names its own people.
        ruin = after.cities[city.slot] if city else None
        if not (city and ruin and not ruin.in_use and ruin.position == city.position):
            return None
        owners = [city.owner, *(fall.by for fall in earlier if fall.slot == city.slot)]
        if (by := ruin.owner) == owners[-1]:
            return None
    name = after.city_names[fields.name_id]
    site, slot = (city.position, city.slot) if city else (place, None)
    return Fall(name, site, slot, by, entry.turn)


def _was_taken(city: City, after: Save) -> bool:
    """Rebels get a city whole, while a captor always leaves it smaller."""
    now = after.cities[city.slot]
    is_harmed = now.size < city.size or (city.has_palace and not now.has_palace)
    return now.position == city.position and now.owner != city.owner and is_harmed
