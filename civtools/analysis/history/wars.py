"""Past civil wars, from one save or between two.

Both use the same search. Between two saves, the result is the best hypothesis, with a flag for the
wars that are unclear. One save shows less, so its result is what all good hypotheses agree on,
without the facts that a rival loss makes uncertain.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple, TypeVar

from civformats.history import Kind, slots_in
from civtools.analysis.history.candidates import SLOT_IN_USE, Candidate, SplitRule
from civtools.analysis.history.facts import ObservedFacts
from civtools.analysis.history.ownership import OwnershipLog
from civtools.analysis.history.rivals import rival_versions
from civtools.analysis.history.search import IMPOSSIBLE, Hypothesis, best_hypotheses
from civtools.analysis.identity import Identity
from civtools.common.wording import pluralize
from civtools.model.geometry import Position
from civtools.save import Save

T = TypeVar("T")


class CityLoss(NamedTuple):
    """A city that was captured or destroyed.

    slot: its slot in the earlier save, or in the only one. None if it is not in that save.
    owner, by: the civs that lost it and took it, or None if the saves do not show them.
    entry, turn: None if the log has no entry for it.
    rebels: the slot of the rebels, if it caused a civil war.
    """

    name: str
    position: Position
    slot: int | None
    owner: int | None
    by: int | None
    was_capital: bool
    razed: bool
    entry: int | None
    turn: int | None
    rebels: int | None

    @property
    def is_capture(self) -> bool:
        """Whether an enemy entered it. A city can also starve, or be destroyed by an attack."""
        return self.rebels is not None or not self.razed or self.by not in (None, self.owner)


class PastWar(NamedTuple):
    """A civil war. `loyalists`, `turn` and `capital_loss` are None if they cannot be determined.

    entry: the index of the log entry that it precedes.
    capital_loss: the loss of the capital.
    cities_taken: the names of the cities that the rebels took.
    signs: the evidence for it, if it comes from one save.
    is_sure: False if the loss of another city fits about as well.
    """

    rebels: int
    loyalists: int | None
    entry: int
    turn: int | None
    capital_loss: CityLoss | None
    cities_taken: dict[Position, str]
    signs: list[str]
    rule: SplitRule
    is_sure: bool


class Reconstruction(NamedTuple):
    """What happened between two saves. `unexplained` has the slots of rebels that fit no loss."""

    losses: list[CityLoss]
    wars: list[PastWar]
    unexplained: list[int]


def reconstruct(identity: Identity) -> Reconstruction:
    """Return the cities that were lost between two saves of a game, and the civil wars."""
    search = _Search(ObservedFacts(OwnershipLog(identity.new, identity)))
    explained = {war.rebels for war in search.best.wars}
    return Reconstruction(
        losses=[search.loss_at(event) for event in search.best.losers],
        wars=[search.best_guess(war) for war in search.best.wars],
        unexplained=[slot for slot in search.facts.rebels if slot not in explained],
    )


def past_wars(save: Save) -> list[PastWar]:
    """Return the civil wars whose rebels are still alive, as far as one save proves them."""
    facts = ObservedFacts(OwnershipLog(save))
    if not facts.rebels:
        return []
    search = _Search(facts)
    return [war for slot in facts.rebels for war in search.proven_wars(slot)]


class _Search:
    """Runs the search, and converts its hypotheses to results."""

    def __init__(self, facts: ObservedFacts) -> None:
        self.facts, self._log = facts, facts.log
        self._good = best_hypotheses(facts)
        self.best = self._good[0]

    def loss_at(self, index: int) -> CityLoss:
        """Return the loss at an event, according to the best hypothesis."""
        event, loser = self._log.events[index], self.best.losers[index]
        city = self._log.cities[event.city]
        return CityLoss(
            name=city.name,
            position=city.position,
            slot=city.old_slot if self._log.old else city.new_slot,
            owner=loser.civ,
            by=event.civ,
            was_capital=loser.was_capital,
            razed=event.kind == "destroyed",
            entry=event.entry,
            turn=event.turn,
            rebels=next((war.rebels for war in self.best.wars if war.event == index), None),
        )

    def best_guess(self, war: Candidate) -> PastWar:
        """Return a war of the best hypothesis in full."""
        loss = self.loss_at(war.event)
        return PastWar(
            rebels=war.rebels,
            loyalists=war.loyalists,
            entry=self._entry_of(war),
            turn=loss.turn,
            capital_loss=loss,
            cities_taken=self._names_of(war.division.cities),
            signs=[],
            rule=war.division.rule,
            is_sure=all(
                any((each.event, each.rebels) == (war.event, war.rebels) for each in rival.wars)
                for rival in self._good
            ),
        )

    def proven_wars(self, slot: int) -> Iterator[PastWar]:
        """Yield the wars that formed a slot's present civ. Two wars in a turn can share a slot.

        If it is unclear which war took which city, yield them as one.
        """
        best = self._births(self.best, slot)
        if not best:
            return
        needed = {city for war in best for city in war.division.cities if self._needs(war, city)}
        if self.best.is_impossible:
            # Part of the save is unexplained, so trust only the cities that the rebels still hold.
            needed = {city for city in needed if self.facts.final_owners.get(city) == slot}
        accounts = [
            [war for war in wars if needed.intersection(war.division.cities)] or wars
            for each in self._good
            if (wars := self._births(each, slot))
        ]
        shares = {
            tuple(frozenset(needed.intersection(war.division.cities)) for war in wars)
            for wars in accounts
        }
        rivals = {war: list(rival_versions(self.facts, self._good, war)) for war in best}
        if len(shares) == 1 and self._are_distinct(accounts[0], rivals):
            groups = zip(zip(*accounts, strict=True), shares.pop(), strict=True)
            found = [self._consensus([*wars, *rivals[wars[0]]], cities) for wars, cities in groups]
        else:
            cities = frozenset(needed).intersection(*(frozenset().union(*each) for each in shares))
            found = [self._consensus(list(chain(*accounts, *rivals.values())), cities)]
        if self._is_proven(best[-1], bool(needed)):
            yield from found

    def _are_distinct(
        self, wars: list[Candidate], rivals: dict[Candidate, list[Candidate]]
    ) -> bool:
        """Return whether none of the wars into a slot can be mistaken for another."""
        return not any(
            rival.event == other.event
            for war, other in permutations(wars, 2)
            for rival in rivals[war]
        )

    def _births(self, hypothesis: Hypothesis, slot: int) -> list[Candidate]:
        wars = (war for war in hypothesis.wars if war.rebels == slot)
        return [war for war in wars if not self.facts.ends_later(slot, war.event)]

    def _needs(self, war: Candidate, city: int) -> bool:
        """Return whether the save is impossible unless a city went to the rebels."""
        others = tuple(each for each in war.division.cities if each != city)
        smaller = war._replace(division=war.division._replace(cities=others))
        wars = tuple(smaller if each is war else each for each in self.best.wars)
        return Hypothesis(self.facts, wars).penalty > self.best.penalty + IMPOSSIBLE // 2

    def _consensus(self, versions: Sequence[Candidate], cities: frozenset[int]) -> PastWar:
        """Return what all versions of a war agree on."""
        rebels, events = versions[0].rebels, self._log.events
        turn = _agreed(events[each.event].turn for each in versions)
        event = _agreed(each.event for each in versions)
        loyalists = _agreed(each.loyalists for each in versions)
        return PastWar(
            rebels=rebels,
            loyalists=loyalists,
            entry=self._position_in_log(versions, turn),
            turn=turn,
            capital_loss=None if event is None or turn is None else self.loss_at(event),
            cities_taken=self._names_of(sorted(cities, key=self._listing_order)),
            signs=list(self._signs(rebels, loyalists, cities, turn)),
            rule=_agreed(each.division.rule for each in versions) or "unknown",
            is_sure=event is not None,
        )

    def _listing_order(self, city: int) -> tuple[int, int]:
        """Sort cities by slot, with those that were lost again last."""
        return self.facts.last_losses.get(city, -1), self._log.cities[city].slot

    def _is_proven(self, war: Candidate, has_cities: bool) -> bool:
        """Return whether two signs show a war. One alone can come from an editor, or be chance."""
        rebels, date = self._log.new.civs[war.rebels], self.facts.rebels[war.rebels]
        is_dated = date is not None and date == self._log.events[war.event].turn
        if not rebels.inherited_advances:
            return is_dated and has_cities
        if war.penalty > SLOT_IN_USE:
            return has_cities
        return bool(has_cities or is_dated or rebels.vendettas or self._had_no_settlers(war.rebels))

    def _had_no_settlers(self, slot: int) -> bool:
        """Return whether a civ cannot have started with Settlers, as all but rebels do."""
        gains = (
            event.kind
            for index, event in enumerate(self._log.events)
            if event.civ == slot and event.kind in ("founded", "captured")
            if not self.facts.ends_later(slot, index)
        )
        return next(gains, None) == "captured" or slot > self._log.new.game.opponents + 1

    def _signs(
        self, rebels: int, loyalists: int | None, cities: frozenset[int], turn: int | None
    ) -> Iterator[str]:
        facts = self.facts
        held = [city for city in cities if facts.final_owners.get(city) == rebels]
        if inherited := self._log.new.civs[rebels].inherited_advances:
            yield f"they know {pluralize(len(inherited), 'advance')} with no source"
        if held:
            yield f"they hold {pluralize(len(held), 'city')} with no capture in the log"
        elif cities:
            yield f"the log shows that {pluralize(len(cities), 'city')} of that civ changed owner"
        if not held and self._had_no_settlers(rebels):
            yield "they did not start with Settlers"
        if loyalists in facts.vendettas[rebels]:
            yield "they have a vendetta against that civ"
        if turn is not None and turn == facts.rebels[rebels]:
            yield "their last audience matches the date"

    def _position_in_log(self, versions: Sequence[Candidate], turn: int | None) -> int:
        """Return the entry that a war precedes. If its date is unknown, use the latest possible."""
        entries, log = [self._entry_of(each) for each in versions], self._log.new.history
        if turn is None:
            return max(entries)
        index = min(entries)
        # Rebels meet their neighbors before the capture is logged.
        for entry in reversed(log[:index]):
            is_meeting = entry.kind in (Kind.WAR, Kind.PEACE) and entry.turn == turn
            if not (is_meeting and versions[0].rebels in slots_in(entry)):
                break
            index -= 1
        return index

    def _entry_of(self, war: Candidate) -> int:
        entry = self._log.events[war.event].entry
        return len(self._log.new.history) if entry is None else entry

    def _names_of(self, cities: Iterable[int]) -> dict[Position, str]:
        return {self._log.cities[city].position: self._log.cities[city].name for city in cities}


def _agreed(values: Iterable[T]) -> T | None:
    """Return the value that all items share, or None if they differ."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
