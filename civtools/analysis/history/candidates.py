"""The civil wars that the loss of one city can have caused, each with a penalty for its misfits.

The rules divide a civ by the sizes of its cities at that moment, which no save records.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from civformats.sve import CIV_SLOTS
from civtools.analysis.history.facts import ObservedFacts
from civtools.analysis.history.ownership import Event, Ownership
from civtools.rules.civil_war import SAFE_CITY_COUNT, plan_continent_split

# These penalties are on the same scale as those in `search`.
ANY_WAR = 3
_OTHER_SIZES = 4
_PALACE_REBUILT = 4
_PALACE_MOVED = 8
_AGAINST_THE_RULES = 9
SLOT_IN_USE = 16

SplitRule = Literal["continents", "distance", "unknown"]


class Division(NamedTuple):
    """The rule by which a civ split, and the cities that the rebels took."""

    rule: SplitRule
    cities: tuple[int, ...]


class Candidate(NamedTuple):
    """A civil war that may have happened at an event."""

    event: int
    rebels: int
    loyalists: int
    division: Division
    penalty: int


class CountedOwnership(Ownership):
    """Ownership, with estimates of the cities' sizes and of the game's cached counters."""

    def __init__(self, facts: ObservedFacts) -> None:
        super().__init__(facts.log)
        self._facts, self._move, old = facts, facts.first_move, facts.log.old
        self.sizes = {index: city.size for index, city in facts.log.old_records.items()}
        self.population = [civ.population for civ in old.civs] if old else [0] * CIV_SLOTS
        self.city_count = [civ.city_count for civ in old.civs] if old else [0] * CIV_SLOTS

    def advance_to(self, event: int) -> None:
        """Refresh the counters of each civ whose move has begun by an event, as the game does."""
        facts, move = self._facts, self._facts.moves[event]
        begun = range(max(self._move, move - CIV_SLOTS) + 1, move + 1)
        civs = {each % CIV_SLOTS for each in begun}
        self._move = move
        for civ in civs:
            self.population[civ] = self.city_count[civ] = 0
        for city, civ in self.owners.items():
            if civ in civs:
                # A capture shrinks a city, so its final size says little about the time before.
                if city in facts.final_sizes and not facts.is_lost_later(city, event):
                    self.sizes[city] = facts.final_sizes[city]
                self.population[civ] += self.sizes.get(city, 0)
                self.city_count[civ] += 1

    def apply(self, event: Event) -> None:
        """Apply an event to the owners, sizes and counters."""
        super().apply(event)
        if event.kind == "ended" and event.civ is not None:
            self.city_count[event.civ] = 0
        elif event.kind != "destroyed":
            self.sizes[event.city] = max(self.sizes.get(event.city, 0) - 1, 1)

    def split(self, lost: int, rebels: int, cities: tuple[int, ...]) -> None:
        """Apply a civil war to the owners and counters."""
        self.population[rebels] += sum(self.sizes.get(city, 0) for city in cities)
        # The game does not clear the rebels' population first.
        self.population[self.owners[lost]] -= self.population[rebels]
        super().split(lost, rebels, cities)


def further_candidates(facts: ObservedFacts, wars: tuple[Candidate, ...]) -> Iterator[Candidate]:
    """Yield every war that can have followed the last of some wars."""
    state, by_event = CountedOwnership(facts), {war.event: war for war in wars}
    last_war = max(by_event, default=-1)
    for index, event in enumerate(facts.events):
        state.advance_to(index)
        if war := by_event.get(index):
            state.owners[event.city] = war.loyalists
            state.split(event.city, war.rebels, war.division.cities)
        elif event.is_loss and index > last_war:
            yield from _candidates_at(facts, state, index)
        state.apply(event)


def _candidates_at(
    facts: ObservedFacts, state: CountedOwnership, index: int
) -> Iterator[Candidate]:
    event = facts.events[index]
    owner = state.owners.get(event.city)
    # The log never mentions the founding of a scenario's cities, so any civ may have held one.
    is_unknown = owner is None and facts.log.old is None
    for parent in range(1 if is_unknown else 0, CIV_SLOTS):
        if parent in (event.civ, facts.human) or not (is_unknown or parent == owner):
            continue
        slots = dict(_rebel_slots(facts, state, index, parent))
        if not slots:
            continue
        divider = _Divider(facts, state, index, parent)
        if is_unknown:
            divisions = {Division("unknown", tuple(sorted(divider.known_to_leave))): 0}
            penalty = ANY_WAR
        else:
            divisions = divider.divisions()
            penalty = ANY_WAR + _palace_penalty(facts, state, event.city)
            size = max(state.city_count[parent], len(state.cities_of(parent)))
            # Between two saves, the counters can be the result of an edit.
            if size <= SAFE_CITY_COUNT and not (facts.log.old or facts.has_gaps):
                penalty += _AGAINST_THE_RULES
        for division, misfit in divisions.items():
            for rebels, slot_penalty in slots.items():
                yield Candidate(index, rebels, parent, division, penalty + misfit + slot_penalty)


def _palace_penalty(facts: ObservedFacts, state: Ownership, city: int) -> int:
    """Return the penalty for supposing that a city had a Palace."""
    if city in state.palaces:
        return 0
    if state.palaces.isdisjoint(state.cities_of(state.owners[city])):
        return _PALACE_REBUILT
    # An earlier save shows where the Palace was, whereas the log only implies it.
    return 2 * _PALACE_MOVED if facts.log.old else _PALACE_MOVED


def _rebel_slots(
    facts: ObservedFacts, state: CountedOwnership, index: int, parent: int
) -> Iterator[tuple[int, int]]:
    """Yield each slot that has rebels now, or can have had some that died, with its penalty."""
    event = facts.events[index]
    for slot in range(1, CIV_SLOTS):
        if slot == parent or (slot == event.civ and slot != facts.human):
            continue
        # An edit can empty a slot without a log entry, and then only the date shows the war.
        is_dated = facts.log.old is None and facts.rebels.get(slot) == event.turn
        is_free = state.city_count[slot] == 0 or event.turn is None or is_dated
        if is_free and (slot in facts.rebels or facts.ends_later(slot, index)):
            yield slot, 0
        elif slot in facts.rebels:
            yield slot, SLOT_IN_USE


class _Divider:
    """Lists the ways in which a civ can have split at an event."""

    def __init__(self, facts: ObservedFacts, state: CountedOwnership, event: int, civ: int) -> None:
        self._facts, self._state, self._event, self._civ = facts, state, event, civ
        self._own = state.cities_of(civ)
        # The last save shows where a city went only if it was not lost again afterwards, and has
        # not come back to this slot with later rebels.
        self._shown = {
            city: owner
            for city, owner in facts.final_owners.items()
            if city in state.owners and not facts.is_lost_later(city, event)
            if not (owner == civ and civ in facts.rebels and facts.ends_later(civ, event))
        }
        self._moved = {city for city, owner in self._shown.items() if owner != state.owners[city]}
        self.known_to_leave = self._moved.intersection(self._own)

    def divisions(self) -> dict[Division, int]:
        """Return each possible division with its penalty."""
        state, left = self._state, self.known_to_leave
        capital = state.capital_of(self._civ, self._facts.events[self._event].city)
        center = state.cities[capital].position
        distances = {city: center.distance(state.cities[city].position) for city in self._own}
        far = [city for city in self._own if distances[city] > 1]
        far.sort(key=distances.__getitem__, reverse=True)
        # Without an earlier save, any sizes are as likely as the estimated ones.
        other_sizes = _OTHER_SIZES if self._facts.log.old else 0

        penalties = {}
        if left:
            penalties[Division("unknown", tuple(sorted(left)))] = _AGAINST_THE_RULES
        for division in self._for_any_sizes(capital, far):
            if left.issuperset(self._shown.keys() & division.cities):
                penalties[division] = other_sizes
        if not far:
            # With no city far from the capital, the game reads stray memory, and any city can go.
            first = {city for city in state.owners if state.cities[city].old_slot == 0}
            for city in sorted(self._moved | first):
                penalties[Division("distance", (city,))] = _OTHER_SIZES
        penalties[self._for_estimated_sizes(capital, far)] = 0
        return penalties

    def _for_estimated_sizes(self, capital: int, far: list[int]) -> Division:
        sizes, population = self._state.sizes, self._state.population[self._civ]
        if self._facts.world.has_map:
            citizens: Counter[int] = Counter()
            for city in self._own:
                citizens[self._continent(city)] += sizes[city]
            weighed = plan_continent_split(citizens, self._continent(capital))
            if weighed.taken:
                return self._by_continents(set(weighed.going))
        count = moved = 0
        while 3 * moved < population and count < len(far):
            moved += sizes[far[count]]
            count += 1
        return self._by_distance(far[:count])

    def _for_any_sizes(self, capital: int, far: list[int]) -> Iterator[Division]:
        for count in range(1, len(far) + 1):
            yield self._by_distance(far[:count])
        if self._facts.world.has_map:
            continents = {self._continent(city) for city in self.known_to_leave}
            if continents and self._continent(capital) not in continents:
                yield self._by_continents(continents)

    def _by_distance(self, farthest: list[int]) -> Division:
        # Without the continents, either rule can have chosen these cities.
        rule: SplitRule = "distance" if self._facts.world.has_map else "unknown"
        return Division(rule, tuple(city for city in self._own if city in farthest))

    def _by_continents(self, continents: set[int]) -> Division:
        cities = tuple(city for city in self._own if self._continent(city) in continents)
        return Division("continents", cities)

    def _continent(self, city: int) -> int:
        place = self._state.cities[city].position
        return self._facts.world.tiles[place].continent if place.on_map else 0
