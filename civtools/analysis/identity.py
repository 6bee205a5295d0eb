"""Whether a city, a unit or a civ in one save is the same as in another.

The game reuses slots: a razed city's goes to the next city, and a destroyed civ's to a new tribe or
to rebels. Code that compares two saves must use this module, and never slot numbers alone.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from civformats.history import Entry, Kind
from civtools.model.save import Civ
from civtools.rules.civil_war import AUDIENCE_AGE
from civtools.rules.log import is_city_loss, is_full
from civtools.save import Save


class Identity:
    """Decides whether a slot holds the same thing in two saves. Either save may be the later."""

    def __init__(self, old: Save, new: Save) -> None:
        self.old, self.new = old, new
        self._is_same_turn = old.game.turn == new.game.turn

    def is_same_city(self, slot: int) -> bool:
        """Return whether a city slot holds the same city in both saves, whoever owns it."""
        was, now = self.old.cities.get(slot), self.new.cities.get(slot)
        if was is None or now is None:
            return False
        if {was.name_id, now.name_id} & self._names_founded_or_razed:
            return False
        # Play changes neither a city's name nor its place. An edit can change one of them.
        return was.name_id == now.name_id or (was.position == now.position and self._is_same_turn)

    def is_same_civ(self, slot: int) -> bool:
        """Return whether a civ slot holds the same civ in both saves."""
        return slot not in self.renewed_civs

    def is_same_unit(self, civ: int, slot: int) -> bool:
        """Return whether a unit slot holds the same unit in both saves, as far as they show.

        Units have no names, so a new unit of the same type in a slot looks like the old one.
        """
        was, now = self.old.civs[civ].units[slot], self.new.civs[civ].units[slot]
        if not (was.in_use and now.in_use and self.is_same_civ(civ)):
            return False
        # Play never changes a unit's type. An edit can.
        return was.type == now.type or (was.position == now.position and self._is_same_turn)

    def is_same_record(self, address: Sequence[str | int]) -> bool:
        """Return whether a path's keys refer to the same record. True if it is in no slot."""
        match address:
            case ("civs", int(civ), "units", int(slot), *_):
                return self.is_same_unit(civ, slot)
            case ("civs", int(civ), *_):
                return self.is_same_civ(civ)
            case ("cities", int(slot), *_):
                return self.is_same_city(slot)
        return True

    @cached_property
    def renewed_civs(self) -> frozenset[int]:
        """The civ slots whose civ was destroyed or replaced."""
        entries = self._unshared_entries
        ended = {entry.fields().civ for entry in entries if entry.kind is Kind.CIV_DESTROYED}
        return frozenset(
            civ.slot
            for civ in self.new.civs.nations
            if civ.slot in ended or self._has_another_civ(civ.slot)
        )

    def has_become_rebels(self, slot: int) -> bool:
        """Return whether the new save shows that rebels have taken a slot since the old one."""
        was, now = self.old.civs[slot], self.new.civs[slot]
        if not now.active:
            return False
        has_inherited = bool(now.inherited_advances - was.inherited_advances)
        is_dated = self.turn_of_rebellion(slot) is not None
        if not (has_inherited or is_dated):
            return False
        has_new_city = any(self._is_new_to(city.slot, slot) for city in now.cities)
        is_newcomer = not was.in_play or was.tribe != now.tribe
        was_free = was.city_count == was.unit_count == 0
        if has_inherited:
            return is_newcomer or has_new_city or is_dated
        return is_newcomer or (was_free and has_new_city)

    def turn_of_rebellion(self, slot: int) -> int | None:
        """Return the turn of a city loss at which a war would have set a civ's last audience."""
        was, now = self.old.civs[slot], self.new.civs[slot]
        turn = now.last_audience + AUDIENCE_AGE
        if was.in_play and was.last_audience == now.last_audience and was.tribe == now.tribe:
            return None
        if is_full(self.new):
            has_loss = self.old.game.turn <= turn <= self.new.game.turn
        else:
            has_loss = any(
                each.turn == turn and is_city_loss(each) for each in self._unshared_entries
            )
        if has_loss and now.last_audience != -1:
            return turn
        return None

    def _has_another_civ(self, slot: int) -> bool:
        was, now = self.old.civs[slot], self.new.civs[slot]
        if was.is_human and now.is_human:
            # Even as rebels, the player keeps their units and plays on.
            return False
        if now.in_play and not was.in_play:
            return True
        if self.has_become_rebels(slot):
            return True
        return was.tribe != now.tribe and now.in_play and not self._is_edited(now)

    def _is_edited(self, now: Civ) -> bool:
        """Return whether a civ changed tribe but kept a city or its units, as after an edit."""
        if any(not self._is_new_to(city.slot, now.slot) for city in now.cities):
            return True
        was = self.old.civs[now.slot]
        old_places, new_places = ({unit.position for unit in civ.units} for civ in (was, now))
        return self._is_same_turn and old_places == new_places

    def _is_new_to(self, city: int, civ: int) -> bool:
        return not self.is_same_city(city) or self.old.cities[city].owner != civ

    @cached_property
    def _unshared_entries(self) -> list[Entry]:
        """The entries that only one of the logs has."""
        if self.old.history_bytes == self.new.history_bytes:
            return []
        return list(set(self.old.history) ^ set(self.new.history))

    @cached_property
    def _names_founded_or_razed(self) -> set[int]:
        """The names that the logs found or raze unequally often. An edited entry is in both."""
        if not self._unshared_entries:
            return set()
        old, new = (
            Counter(
                each.fields().name_id for each in save.history if each.kind is Kind.CITY_FOUNDED
            )
            for save in (self.old, self.new)
        )
        return {name_id for name_id in old | new if old[name_id] != new[name_id]}
