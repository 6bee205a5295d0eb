"""The foundings, falls and endings between two saves, which do not depend on any civil war."""

from typing import Literal, NamedTuple

from civformats.history import NOBODY, Entry, Kind
from civtools.analysis.identity import Identity
from civtools.analysis.interval.razers import razer_of
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.save import City
from civtools.rules.log import is_full, shared_entries


class Town(NamedTuple):
    """A city that stood at some time between the saves. A save that lacks it gives None."""

    name_id: int
    name: str
    position: Position
    # In the old save, and in the new one.
    slot_before: int | None
    slot_after: int | None = None


class Deed(NamedTuple):
    """One thing that happened to a town or a civ.

    `civ` founds, takes or razes the town, or is the civ that ends; it is None where the razer is
    not known. `town` is an index into the towns; an ending has the one whose fall brought it
    about, or `NO_TOWN`. `entry` and `turn` are None where the log has no entry.
    """

    kind: Literal["founded", "captured", "destroyed", "ended"]
    town: int
    civ: int | None
    entry: int | None
    turn: int | None

    @property
    def is_fall(self) -> bool:
        return self.kind in ("captured", "destroyed")


NO_TOWN = -1


def read_deeds(identity: Identity) -> tuple[list[Town], list[Deed]]:
    """List the towns, and the deeds in the log's order and then those that the log lacks."""
    reader = _Reader(identity)
    log = identity.new.history
    for index in range(shared_entries(identity.old, identity.new), len(log)):
        reader.read(log, index)
    reader.find_towns_in_new_save()
    if identity.old.game.turn == identity.new.game.turn or is_full(identity.new):
        reader.add_unlogged_falls()
    return reader.towns, reader.deeds


class _Reader:
    def __init__(self, identity: Identity) -> None:
        self.identity, self.old, self.new = identity, identity.old, identity.new
        cities = list(self.old.cities)
        self.towns = [Town(city.name_id, city.title, city.position, city.slot) for city in cities]
        self.deeds: list[Deed] = []
        # For each standing town, who has it by the log alone.
        self.holders = {index: city.owner for index, city in enumerate(cities)}

    def read(self, log: list[Entry], index: int) -> None:
        entry = log[index]
        if entry.kind is Kind.CIV_DESTROYED:
            self._read_ending(entry, index)
        elif entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
            self._read_city_entry(log, index)

    def _read_ending(self, entry: Entry, index: int) -> None:
        """The log ends a civ right after the fall of its last city, and names the captor."""
        fields, town = entry.fields(), NO_TOWN
        if not self.new.civs.get(fields.civ):
            return
        if self.deeds and fields.destroyer != tables.BARBARIANS:
            last = self.deeds[-1]
            if last.is_fall and (last.civ, last.turn) == (fields.destroyer, entry.turn):
                town = last.town
        self.deeds.append(Deed("ended", town, fields.civ, index, entry.turn))

    def _read_city_entry(self, log: list[Entry], index: int) -> None:
        entry = log[index]
        fields = entry.fields()
        place = Position(fields.x, fields.y)
        if not (fields.civ == NOBODY or self.new.civs.get(fields.civ)):
            return
        if entry.kind is Kind.CITY_FOUNDED and fields.civ != NOBODY:
            town = self._add_town(fields.name_id, place)
            self.holders[town] = fields.civ
            self.deeds.append(Deed("founded", town, fields.civ, index, entry.turn))
            return
        town = self._fallen_town(fields.name_id, place)
        if fields.civ == NOBODY:
            holder = self.holders.pop(town, None)
            razer = razer_of(self.towns[town].position, holder, log[index:], self.old, self.new)
            self.deeds.append(Deed("destroyed", town, razer, index, entry.turn))
        else:
            self.holders[town] = fields.civ
            self.deeds.append(Deed("captured", town, fields.civ, index, entry.turn))

    def _add_town(self, name_id: int, place: Position) -> int:
        self.towns.append(Town(name_id, self.new.city_names[name_id], place, None))
        return len(self.towns) - 1

    def _fallen_town(self, name_id: int, place: Position) -> int:
        """Find the town of an entry. An edit can have changed its name or its place."""
        named = [town for town in self.holders if self.towns[town].name_id == name_id]
        placed = [town for town in self.holders if self.towns[town].position == place]
        both = [town for town in named if town in placed]
        for fitting in (both, placed, named):
            if fitting:
                return fitting[0]
        return self._add_town(name_id, place)

    def find_towns_in_new_save(self) -> None:
        for index in self.holders:
            town = self.towns[index]
            if town.slot_before is None:
                city = self.new.cities.at(town.position)
                if city and city.name_id == town.name_id:
                    self.towns[index] = town._replace(slot_after=city.slot)
            elif self.identity.is_same_city(town.slot_before):
                self.towns[index] = town._replace(slot_after=town.slot_before)

    def add_unlogged_falls(self) -> None:
        """Add the falls that only the cities show: the log is full, or a remake keeps none."""
        logged = {deed.town for deed in self.deeds}
        cities = {
            index: self.old.cities[town.slot_before]
            for index, town in enumerate(self.towns)
            if town.slot_before is not None and index not in logged
        }
        # Capitals come first, as the other cities may have gone to rebels before they fell.
        for index, city in sorted(cities.items(), key=lambda each: not each[1].has_palace):
            now = self.new.cities[city.slot]
            stands = self.towns[index].slot_after is not None
            was_taken = self._was_taken(city, now)
            if was_taken and stands:
                self.deeds.append(Deed("captured", index, now.owner, None, None))
            elif was_taken:
                self.deeds.append(Deed("destroyed", index, now.owner, None, None))
            elif not stands and self.old.game.turn != self.new.game.turn:
                self.deeds.append(Deed("destroyed", index, None, None, None))

    def _was_taken(self, city: City, now: City) -> bool:
        """Rebels get a city whole, while a captor leaves it smaller, until it grows again."""
        if now.position != city.position or now.owner == city.owner:
            return False
        if not self.new.civs.get(now.owner):
            return False
        if now.size < city.size or (city.has_palace and not now.has_palace):
            return True
        has_had_time = self.old.game.turn != self.new.game.turn
        return has_had_time and not self.identity.has_become_rebels(now.owner)
