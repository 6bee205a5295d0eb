"""Past civil wars, by one save. The log has no entry for one, so each is inferred.

Only what all possible origins agree on is told. The rest is left unknown.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from civformats.history import Entry, Kind, slots_in
from civtools.analysis.history.ledger import Handover, Ledger, Life
from civtools.analysis.history.origins import Origins, RebelOrigin, is_dated_by_audience
from civtools.common.wording import pluralize
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.save import Save

T = TypeVar("T")


class PastWar(NamedTuple):
    """A civil war whose rebels are alive. It is told before the log's `entry`.

    `loyalists`, `turn` and `fall` are None where several fit. `gone` has the cities that went.
    """

    rebels: int
    loyalists: int | None
    entry: int
    turn: int | None
    fall: Handover | None
    gone: dict[Position, str]
    signs: list[str]


def past_wars(save: Save) -> list[PastWar]:
    """Find the civil wars whose rebels are still alive."""
    ledger = Ledger(save)
    origins = Origins(save, ledger)
    suspects = [civ for civ in save.civs.nations if civ.active and origins.may_be_rebels(civ)]
    return [war for civ in suspects for war in _Tracer(civ, ledger, origins).wars()]


class _Tracer:
    """Traces one living civ back to the war, or wars, in which it was born."""

    def __init__(self, rebels: Civ, ledger: Ledger, origins: Origins) -> None:
        self.rebels, self.save = rebels, rebels.save
        self.ledger, self.origins = ledger, origins
        self.life = ledger.present_lives[rebels.slot]
        # Its cities that the log last gave to another people.
        self.unearned: dict[Handover, City] = {}
        for city in rebels.cities:
            handover = ledger.latest.get(city.position)
            if handover and handover.winner not in (self.life, None) and not ledger.is_full:
                self.unearned[handover] = city

    def wars(self) -> Iterator[PastWar]:
        for origins, cities in self._cities_by_war():
            if origins and self._is_shown(origins, cities):
                yield self._tell(origins, cities)

    def _cities_by_war(self) -> list[tuple[set[RebelOrigin], list[Handover]]]:
        """Sort its cities by their origins. Two wars in one turn pick the same slot."""
        origins = {city: self._origins_of(city) for city in self.unearned}
        wars: list[tuple[set[RebelOrigin], list[Handover]]] = []
        # The city with the fewest origins tells most, so it goes first.
        for city in sorted(filter(origins.get, origins), key=lambda city: len(origins[city])):
            war = next((war for war in wars if war[0] & origins[city]), None)
            if war is None:
                wars.append((origins[city], [city]))
                continue
            known, cities = war
            cities.append(city)
            if not known <= origins[city]:
                known.update(origins[city])
        return wars or [(self._origins_without_cities(), [])]

    def _origins_without_cities(self) -> set[RebelOrigin]:
        """Find the origins of rebels who have lost every city that they started with."""
        origins = self._origins_of(None)
        origins = {each for each in origins if self._lost_cities(each.parent)} or origins
        return {each for each in origins if not self._follows_a_war(each, origins)}

    def _follows_a_war(self, origin: RebelOrigin, origins: set[RebelOrigin]) -> bool:
        """Return whether a fall needs an earlier war into this slot to have had a Palace.

        Only a civil war gives a civ a new capital within the turn in which it loses one.
        """
        if origin.fall is None or self.origins.has_other_rebels(origin.parent, self.life):
            return False
        return any(
            (each.parent, each.turn) == (origin.parent, origin.turn) and each.entry < origin.entry
            for each in origins
        )

    def _origins_of(self, city: Handover | None) -> set[RebelOrigin]:
        """Find the origins that fit a city, the rebels' last audience and their vendetta."""
        possible = set(self.origins.of(self.rebels, city))
        likely = set(filter(self.origins.is_likely, possible))
        likely = {each for each in likely if self._precedes_losses(each)}
        dated = {each for each in possible if self._is_dated(each)}
        # Of two wars into one slot, the first can be a turn older than the date.
        dated |= {each for each in likely if self._is_dated(each, turns_later=1)}
        if not dated:
            fitting = likely or possible
        elif self.rebels.diplomacy[self.save.game.human].contact:
            # A real audience with the human can happen to lie 8 turns before a fall.
            audience = self.rebels.last_audience
            fitting = dated | {each for each in likely if each.fall and each.fall.turn <= audience}
        else:
            fitting = dated
        hated = {each for each in fitting if self._has_had_a_vendetta_since_birth(each.parent)}
        if len({each.parent for each in hated}) == 1:
            return hated
        return fitting

    def _lost_cities(self, parent: Life) -> list[Handover]:
        """Return the falls of a parent's cities that only these rebels can have held by then.

        Either the parent captures its own city, or the city falls after the parent's end.
        """
        if self.origins.has_other_rebels(parent, self.life):
            return []
        end = self.ledger.ends.get(parent, len(self.ledger.entries))
        return [
            fall
            for fall in self.ledger.falls
            if fall.loser == parent and (fall.winner == parent or fall.entry > end)
        ]

    def _precedes_losses(self, origin: RebelOrigin) -> bool:
        return all(origin.entry < fall.entry for fall in self._lost_cities(origin.parent))

    def _is_dated(self, origin: RebelOrigin, turns_later: int = 0) -> bool:
        if origin.fall is None:
            return False
        return is_dated_by_audience(origin.fall.turn + turns_later, self.rebels)

    def _has_had_a_vendetta_since_birth(self, parent: Life) -> bool:
        """Rebels are born with one against their parent. A broken treaty can start another."""
        if parent in self.ledger.ends or not self.rebels.diplomacy[parent.slot].vendetta:
            return False
        sides = {self.rebels.slot, parent.slot}
        return not any(
            entry.kind in (Kind.WAR, Kind.PEACE) and set(slots_in(entry)) == sides
            for entry in self.ledger.entries[self.life.start :]
        )

    def _is_shown(self, origins: set[RebelOrigin], cities: list[Handover]) -> bool:
        """One sign alone can come from an editor, or be chance."""
        is_dated = any(map(self._is_dated, origins))
        if not self.rebels.inherited_advances:
            return is_dated and bool(cities)
        has_lost_cities = any(self._lost_cities(each.parent) for each in origins)
        signs = (cities, is_dated, self.rebels.vendettas, has_lost_cities, self._lacked_settlers())
        return any(signs)

    def _lacked_settlers(self) -> bool:
        """Return whether the civ cannot have started from Settlers, as all but rebels do."""
        first = next((each for each in self.ledger.handovers if each.winner == self.life), None)
        began_with_a_capture = first is not None and first.loser is not None
        return began_with_a_capture or self.rebels.slot > self.save.game.opponents + 1

    def _tell(self, origins: set[RebelOrigin], cities: list[Handover]) -> PastWar:
        parent = _agreed(each.parent for each in origins)
        fall = _agreed(each.fall for each in origins)
        turn = _agreed(each.turn for each in origins)
        entry = self._place_in_log(origins, turn)
        gone = {each.position: city.title for each, city in self.unearned.items() if each in cities}
        loyalists = None
        if parent:
            loyalists = parent.slot
            for lost in self._lost_cities(parent):
                gone[lost.position] = self.save.city_names[lost.name_id]
        signs = list(self._signs(origins, parent, cities))
        return PastWar(self.rebels.slot, loyalists, entry, turn, fall, gone, signs)

    def _place_in_log(self, origins: set[RebelOrigin], turn: int | None) -> int:
        """Put a war before its fall, or before the latest one that it can have been."""
        entries = [each.entry for each in origins]
        if turn is None:
            return max(entries)
        entry = min(entries)
        # Rebels meet their neighbours before the capture is logged.
        while entry > 0 and self._is_their_talk(self.ledger.entries[entry - 1], turn):
            entry -= 1
        return entry

    def _is_their_talk(self, entry: Entry, turn: int) -> bool:
        is_talk = entry.kind in (Kind.WAR, Kind.PEACE) and entry.turn == turn
        return is_talk and self.rebels.slot in slots_in(entry)

    def _signs(
        self, origins: set[RebelOrigin], parent: Life | None, cities: list[Handover]
    ) -> Iterator[str]:
        if inherited := self.rebels.inherited_advances:
            yield f"they know {pluralize(len(inherited), 'advance')} with no source"
        if cities:
            yield f"they hold {pluralize(len(cities), 'city')} with no capture in the log"
        if not cities and parent and (lost := self._lost_cities(parent)):
            yield f"the log shows that {pluralize(len(lost), 'city')} of that civ had another owner"
        if not cities and self._lacked_settlers():
            yield "they did not start with Settlers"
        if parent and self._has_had_a_vendetta_since_birth(parent):
            yield "they hold a vendetta against that civ"
        if all(map(self._is_dated, origins)):
            yield "their last audience dates it"


def _agreed(values: Iterable[T]) -> T | None:
    """Give the one value that all have, or None where they differ."""
    distinct = set(values)
    if len(distinct) == 1:
        return distinct.pop()
    return None
