"""Who held each city, and when.

`OwnershipLog` reads the foundings, captures and destructions in a save's log. They do not depend on
any civil war. `Ownership` replays them, and lets the caller insert the wars that the log omits.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from civformats.history import NOBODY, Entry, Kind
from civformats.sve import CITY_SLOTS, CIV_SLOTS
from civtools.analysis.identity import Identity
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.rules.advances import stealable
from civtools.rules.log import is_full, shared_entries
from civtools.save import Save

NO_CITY = -1


class TrackedCity(NamedTuple):
    """A city that existed at some time in the period. Its slot is None in a save that lacks it."""

    name_id: int
    name: str
    position: Position
    old_slot: int | None
    new_slot: int | None = None

    @property
    def slot(self) -> int:
        """Its slot in either save. A city that neither save has sorts last."""
        slot = self.new_slot if self.old_slot is None else self.old_slot
        return CITY_SLOTS if slot is None else slot


class Event(NamedTuple):
    """A change in the ownership of a city, or the end of a civ.

    city: an index into `OwnershipLog.cities`. For the end of a civ, it is the city whose loss
        caused it, or `NO_CITY`.
    civ: the civ that founds, captures or razes the city, or that ends. None if it is unknown.
    entry, turn: None if the log has no entry for the event.
    """

    kind: Literal["founded", "captured", "destroyed", "ended"]
    city: int
    civ: int | None
    entry: int | None
    turn: int | None

    @property
    def is_loss(self) -> bool:
        """Whether a city is captured or destroyed."""
        return self.kind in ("captured", "destroyed")


class OwnershipLog:
    """The cities and events of a period that ends with the save `new`.

    The period starts at the save `identity.old`. Without an `identity`, it starts with the empty
    world of 4000 BC, and `old` is None. Events that the log omits come after those that it has.
    """

    def __init__(self, new: Save, identity: Identity | None = None) -> None:
        self.new, self.identity = new, identity
        self.old = identity.old if identity else None
        self.first_entry = shared_entries(self.old, new) if self.old else 0
        self.is_full = is_full(new)
        # The records of the cities in each save, by their index in `cities`.
        self.old_records = dict(enumerate(self.old.cities if self.old else ()))
        self.new_records: dict[int, City] = {}
        self.cities = [
            TrackedCity(city.name_id, city.title, city.position, city.slot)
            for city in self.old_records.values()
        ]
        self.events: list[Event] = []
        # The owner of each surviving city, according to the log alone.
        self.logged_owners = {index: city.owner for index, city in self.old_records.items()}

        self._entries = new.history
        for index, entry in enumerate(self._entries[self.first_entry :], self.first_entry):
            if entry.kind is Kind.CIV_DESTROYED:
                self._read_ending(entry, index)
            elif entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
                self._read_city_entry(entry, index)
        self._find_new_records()
        if identity and (self.is_one_turn or self.is_full):
            self._add_unlogged_losses(identity)

    @property
    def is_one_turn(self) -> bool:
        """Whether the period is between two saves of the same turn."""
        return self.old is not None and self.old.game.turn == self.new.game.turn

    def add_unknown_loss(self) -> None:
        """Add a placeholder for the loss of some city after the log became full."""
        self.cities.append(TrackedCity(NO_CITY, "", Position(-1, -1), None))
        self.events.append(Event("destroyed", len(self.cities) - 1, None, None, None))

    def _read_ending(self, entry: Entry, index: int) -> None:
        """Read the end of a civ, which the game logs right after the loss of its last city."""
        fields, city = entry.fields(), NO_CITY
        if not self.new.civs.get(fields.civ):
            return
        if self.events and fields.destroyer != tables.BARBARIANS:
            last = self.events[-1]
            if last.is_loss and (last.civ, last.turn) == (fields.destroyer, entry.turn):
                city = last.city
        self.events.append(Event("ended", city, fields.civ, index, entry.turn))

    def _read_city_entry(self, entry: Entry, index: int) -> None:
        fields = entry.fields()
        place = Position(fields.x, fields.y)
        if fields.civ == NOBODY:
            city = self._find_city(fields.name_id, place)
            razer = self._find_razer(index, self.cities[city], self.logged_owners.pop(city, None))
            self.events.append(Event("destroyed", city, razer, index, entry.turn))
        elif self.new.civs.get(fields.civ):
            is_new = entry.kind is Kind.CITY_FOUNDED
            city = (self._add_city if is_new else self._find_city)(fields.name_id, place)
            self.logged_owners[city] = fields.civ
            self.events.append(
                Event("founded" if is_new else "captured", city, fields.civ, index, entry.turn)
            )

    def _add_city(self, name_id: int, place: Position) -> int:
        self.cities.append(TrackedCity(name_id, self.new.city_names[name_id], place, None))
        return len(self.cities) - 1

    def _find_city(self, name_id: int, place: Position) -> int:
        """Return the city that an entry refers to. An edit may have renamed or moved it."""
        named = [city for city in self.logged_owners if self.cities[city].name_id == name_id]
        placed = [city for city in self.logged_owners if self.cities[city].position == place]
        matches = [city for city in named if city in placed] or placed or named
        return matches[0] if matches else self._add_city(name_id, place)

    def _find_razer(self, index: int, city: TrackedCity, owner: int | None) -> int | None:
        """Return who destroyed a city, which its entry does not say, or None if nothing shows it.

        The result is the city's own civ if it starved, or lost its last citizen to Settlers or to
        an attack.
        """
        new, (razing, *later) = self.new, self._entries[index : index + 2]
        name_id = razing.fields().name_id
        for ruin in new.cities.slots():
            # Until its slot is reused, a ruin's owner is whoever entered it last.
            is_its_slot = ruin.name_id == name_id and ruin.position == city.position
            if is_its_slot and not ruin.in_use and new.civs.get(ruin.owner):
                return ruin.owner
        visitor = _recent_visitor(city.position, razing.turn, new)
        if later and (later[0].kind, later[0].turn) == (Kind.CIV_DESTROYED, razing.turn):
            ending = later[0].fields()
            # The game also credits the barbarians with a civ that died out by itself.
            if ending.destroyer == tables.BARBARIANS and visitor == ending.civ:
                return visitor
            if new.civs.get(ending.destroyer):
                return int(ending.destroyer)
        if self.old is None or visitor is None:
            return None
        loser = None if owner in (None, visitor) else self.old.civs.get(owner)
        return visitor if loser is None or _may_have_looted(new.civs[visitor], loser) else None

    def _find_new_records(self) -> None:
        by_place = {(city.position, city.name_id): city for city in self.new.cities}
        for index in sorted(self.logged_owners):
            city = self.cities[index]
            record = None
            if city.old_slot is None:
                record = by_place.get((city.position, city.name_id))
            elif self.identity and self.identity.is_same_city(city.old_slot):
                record = self.new.cities[city.old_slot]
            if record:
                self.new_records[index] = record
                self.cities[index] = city._replace(new_slot=record.slot)

    def _add_unlogged_losses(self, identity: Identity) -> None:
        """Add the losses that only the cities show: the log is full, or a remake keeps none."""
        logged = {event.city for event in self.events}
        # Capitals come first, because the other cities may have gone to rebels before their loss.
        for index, city in sorted(self.old_records.items(), key=lambda c: not c[1].has_palace):
            if index in logged:
                continue
            now, survives = self.new.cities[city.slot], index in self.new_records
            if self._was_captured(city, now, identity):
                self.events.append(
                    Event("captured" if survives else "destroyed", index, now.owner, None, None)
                )
            elif not (survives or self.is_one_turn):
                self.events.append(Event("destroyed", index, None, None, None))

    def _was_captured(self, city: City, now: City, identity: Identity) -> bool:
        """Return whether a city was captured. That shrinks it, whereas rebels get it intact."""
        if now.position != city.position or now.owner == city.owner:
            return False
        if not self.new.civs.get(now.owner):
            return False
        if now.size < city.size or (city.has_palace and not now.has_palace):
            return True
        # In later turns, it may have grown back.
        return not self.is_one_turn and not identity.has_become_rebels(now.owner)


def _recent_visitor(place: Position, turn: int, save: Save) -> int | None:
    """Return the last civ on a tile, if the save is recent enough for that to be the razer."""
    if save.game.turn - turn > 1 or not (save.has_map and place.on_map):
        return None
    return save.tiles[place].occupier_slot


def _may_have_looted(civ: Civ, loser: Civ) -> bool:
    """Return whether a civ can have entered a city. If so, it took an advance where it could."""
    if civ.is_barbarian:
        return True
    choices = stealable(loser.save.civs[civ.slot], loser)
    return not choices or any(map(civ.knows, choices))


class Ownership:
    """The owners and Palaces at one moment, by index into the log's `cities`.

    It starts at the beginning of the log's period.
    """

    def __init__(self, log: OwnershipLog) -> None:
        self.cities = log.cities
        self.owners = {index: city.owner for index, city in log.old_records.items()}
        self.palaces = {index for index, city in log.old_records.items() if city.has_palace}
        self._start_x = [civ.start_x for civ in log.old.civs] if log.old else [-1] * CIV_SLOTS

    def cities_of(self, civ: int) -> list[int]:
        """Return a civ's cities in slot order, which is how the game breaks ties."""
        own = [city for city, owner in self.owners.items() if owner == civ]
        return sorted(own, key=lambda city: self.cities[city].slot)

    def capital_of(self, civ: int, lost: int) -> int:
        """Return the city that a civil war measures from. A civ can have several Palaces."""
        capital, *others = (c for c in self.cities_of(civ) if c in self.palaces or c == lost)
        for city in others:
            if self.cities[city].position.x == self._start_x[civ]:
                capital = city
        return capital

    def apply(self, event: Event) -> None:
        """Apply the founding or the loss of a city."""
        if event.kind == "ended":
            return
        self.palaces.discard(event.city)
        if event.kind == "destroyed" or event.civ is None:
            self.owners.pop(event.city, None)
            return
        if event.kind == "founded" and event.civ not in self.owners.values():
            self.palaces.add(event.city)
        self.owners[event.city] = event.civ

    def split(self, lost: int, rebels: int, cities: tuple[int, ...]) -> None:
        """Apply the civil war at the loss of a capital: move cities, and build two Palaces."""
        loyalists = self.owners[lost]
        capital = self.capital_of(loyalists, lost)
        self.owners.update(dict.fromkeys(cities, rebels))
        self._build_palace(rebels, self.cities_of(rebels))
        self._build_palace(loyalists, [c for c in self.cities_of(loyalists) if c != capital])

    def _build_palace(self, civ: int, choices: list[int]) -> None:
        if choices:
            seat = choices[_most_central(tuple(self.cities[city].position for city in choices))]
            self.palaces.add(seat)
            self._start_x[civ] = self.cities[seat].position.x


# The search splits the same civ in the same way many times.
@lru_cache(maxsize=512)
def _most_central(places: tuple[Position, ...]) -> int:
    """Return the index of the place with the least total distance to the others."""
    totals = [sum(map(place.distance, places)) for place in places]
    return totals.index(min(totals))
