"""The big things that happened between two saves of a game."""

from civformats.history import Kind
from civtools.analysis.history.history import Happening, Schism, Teller, war_text
from civtools.analysis.history.tribes import People
from civtools.analysis.identity import Identity
from civtools.analysis.interval.interval import Fall, Interval, interval_between
from civtools.model.calendar import year_of
from civtools.rules.log import shared_entries
from civtools.save import Save

_BIG = ("civil_war", Kind.CIV_DESTROYED.name.lower(), Kind.CITY_CAPTURED.name.lower())


def is_big(event: Happening) -> bool:
    """Tell whether an event is a civil war, a civ's end, or a city's fall."""
    return event.kind in _BIG or (event.kind == Kind.CITY_FOUNDED.name.lower() and not event.civs)


def news_between(old: Save, new: Save, identity: Identity | None = None) -> list[Happening]:
    """List the civil wars, then the civs' ends, then the cities taken and destroyed."""
    old_owners = [city.owner for city in old.cities]
    new_owners = [city.owner for city in new.cities]
    is_quiet = old.history_bytes == new.history_bytes and old_owners == new_owners
    if is_quiet or old.game.map_seed != new.game.map_seed or old.game.turn > new.game.turn:
        return []
    teller = IntervalTeller(old, new, interval_between(old, new, identity))
    events = [teller.war_at(fall) for fall in teller.interval.falls if fall.war]
    events += filter(is_big, teller.entries(shared_entries(old, new)))
    return sorted(events, key=lambda event: (*_BIG, event.kind).index(event.kind))


class IntervalTeller(Teller):
    """Tells the entries between two saves. The earlier save knows names that the log has lost."""

    def __init__(self, old: Save, new: Save, interval: Interval) -> None:
        super().__init__(new)
        self.old, self.interval = old, interval
        self._first_entry = shared_entries(old, new)

    @property
    def has_a_new_civ(self) -> bool:
        """Whether a civ has appeared between the saves."""
        return any(
            self.save.civs[slot].active for slot in Identity(self.old, self.save).renewed_civs
        )

    def people(self, slot: int, index: int) -> People:
        """Name who held a slot at an entry."""
        was = self.old.civs.get(slot)
        if was is None:
            return super().people(slot, index)
        changes = self.changes_of_people(slot)
        if was.in_play and not changes:
            # The player may have renamed it since, and knows it by that name.
            return People.of(self.save.civs[slot])
        if was.in_play and index <= changes[0]:
            return People.of(was)
        if changes and index > changes[-1] and self.save.civs[slot].active:
            return People.of(self.save.civs[slot])
        return super().people(slot, index)

    def changes_of_people(self, slot: int) -> list[int]:
        """List the entries at which a slot's people ended, or gave way to rebels."""
        endings = [
            index
            for index in range(self._first_entry, len(self.log))
            if self.log[index].kind is Kind.CIV_DESTROYED and self.log[index].fields().civ == slot
        ]
        wars = [
            self.index_of(fall)
            for fall in self.interval.falls
            if fall.war and fall.war.rebels == slot
        ]
        return sorted([*endings, *wars])

    def index_of(self, fall: Fall) -> int:
        """Give the entry of a fall. One that the log lacks comes after all of them."""
        if fall.entry is None:
            return len(self.log)
        return fall.entry

    def rebels_at(self, fall: Fall) -> str:
        """Name the rebels of a fall's civil war, by the name that they went on under."""
        assert fall.war is not None
        slot, index = fall.war.rebels, self.index_of(fall)
        later_wars = [
            self.index_of(other)
            for other in self.interval.falls
            if other.war and other.war.rebels == slot and self.index_of(other) >= index
        ]
        ends_later = any(
            change > index and change not in later_wars for change in self.changes_of_people(slot)
        )
        if ends_later:
            return self.people(slot, index + 1).name
        return self.save.civs[slot].title

    def war_at(self, fall: Fall) -> Happening:
        """Tell the civil war that a fall set off."""
        assert fall.war is not None and fall.owner is not None
        went = [town.name for town in fall.war.went]
        parent = self.people(fall.owner, self.index_of(fall)).name
        text = war_text(self.rebels_at(fall), parent, fall.name, went)
        turn = self.turn_at(self.index_of(fall))
        facts = Schism(fall.turn, fall.war.rebels, fall.owner, fall.slot, went, [])
        civs = [fall.war.rebels, fall.owner]
        year = year_of(turn, self.single_years)
        return Happening(turn, year, "civil_war", text, civs, fall.position, facts)
