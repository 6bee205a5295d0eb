"""The search for the civil wars that best explain a save.

The log has no entry for a civil war. So the events are replayed with each war that the rules allow,
and the result is scored against the final owners, the Palaces and the rebels' own fields.
"""

from itertools import count
from typing import NamedTuple

from civformats.sve import CIV_SLOTS
from civtools.analysis.history.candidates import ANY_WAR, Candidate, further_candidates
from civtools.analysis.history.facts import ObservedFacts
from civtools.analysis.history.ownership import Event, Ownership
from civtools.model import tables

# The penalty for each misfit.
IMPOSSIBLE = 20
_WRONG_DATE = 10
_WRONG_ADVANCES = 10
_SECOND_WAR_MISSING = 6
_WRONG_PALACE = 2
_WRONG_VENDETTA = 4
# A hypothesis that is within this of the best one fits about as well.
_TOLERANCE = 1

_MAX_WARS = 8
_BEAM_WIDTH = 8
# In a damaged save nothing fits, so without a limit the search would take minutes.
_EVENTS_PER_ROUND = 10_000
# From one save, the period is the whole log, so the number of candidates needs a limit too.
_MAX_CANDIDATES = 40_000


class Loser(NamedTuple):
    """The civ that held a city when it was lost, and whether the city had a Palace."""

    civ: int | None
    was_capital: bool


class Hypothesis:
    """The events of a period, with some civil wars inserted in order.

    `penalty` is how badly it fits the last save. `losers` has an item for each loss.
    """

    def __init__(self, facts: ObservedFacts, wars: tuple[Candidate, ...]) -> None:
        self.wars = wars
        self.penalty = self.penalty_of_wars = sum(war.penalty for war in wars)
        self.losers: dict[int, Loser] = {}
        self._facts, self._state = facts, Ownership(facts.log)
        self._wars_by_event = {war.event: war for war in wars}
        # For each slot: the war in which its present civ was born.
        self._births: dict[int, Candidate] = {}
        for index, event in enumerate(facts.events):
            self._replay(index, event)
        self._score_cities()
        for rebels in facts.rebels:
            self._score_birth(rebels)

    @property
    def is_impossible(self) -> bool:
        """Whether it leaves part of the save unexplained."""
        return self.penalty >= self.penalty_of_wars + IMPOSSIBLE

    def _replay(self, index: int, event: Event) -> None:
        if event.is_loss:
            self._replay_war(index, event.city)
        self._state.apply(event)
        if event.kind == "captured":
            self._score_capture(index, event)
        elif event.kind == "ended" and event.civ is not None:
            self._score_ending(index, event.civ)
            self._births.pop(event.civ, None)

    def _replay_war(self, index: int, city: int) -> None:
        state = self._state
        if war := self._wars_by_event.get(index):
            state.owners[city] = war.loyalists
            state.split(city, war.rebels, war.division.cities)
            self.losers[index] = Loser(war.loyalists, was_capital=True)
            self._births[war.rebels] = war
            return
        self.losers[index] = Loser(state.owners.get(city), city in state.palaces)
        if any(self._must_repeat(earlier, index) for earlier in self._births.values()):
            self.penalty += _SECOND_WAR_MISSING

    def _must_repeat(self, war: Candidate, index: int) -> bool:
        """Return whether a civ loses its new capital while the conditions of its war still hold."""
        facts, sides = self._facts, (war.rebels, war.loyalists)
        if self.losers[index] != (war.loyalists, True) or facts.events[index].civ in sides:
            return False
        first, second = facts.moves[war.event], facts.moves[index]
        # Ranks change at the end of a turn, and a civ's counters at the start of its move.
        if first // CIV_SLOTS != second // CIV_SLOTS:
            return False
        return not any(move % CIV_SLOTS in sides for move in range(first + 1, second + 1))

    def _score_capture(self, index: int, event: Event) -> None:
        facts, owner = self._facts, self.losers[index].civ
        if owner == event.civ:
            self.penalty += IMPOSSIBLE
        if owner in (None, tables.BARBARIANS, facts.human) or facts.has_gaps:
            return
        following = facts.events[index + 1 : index + 2]
        has_ended = any((each.kind, each.civ) == ("ended", owner) for each in following)
        if not has_ended and owner not in self._state.owners.values():
            self.penalty += IMPOSSIBLE

    def _score_ending(self, index: int, civ: int) -> None:
        events, loser = self._facts.events, self.losers.get(index - 1)
        self.penalty += IMPOSSIBLE * list(self._state.owners.values()).count(civ)
        if loser and events[index].city == events[index - 1].city and loser.civ != civ:
            self.penalty += IMPOSSIBLE

    def _score_cities(self) -> None:
        facts, state = self._facts, self._state
        for city, owner in facts.final_owners.items():
            if state.owners.get(city) != owner:
                self.penalty += IMPOSSIBLE
            if (city in state.palaces) != (city in facts.final_palaces):
                self.penalty += _WRONG_PALACE

    def _score_birth(self, rebels: int) -> None:
        facts, war = self._facts, self._births.get(rebels)
        if war is None:
            self.penalty += IMPOSSIBLE
            return
        self.penalty += self._date_penalty(war)
        if not facts.could_inherit(rebels, war.loyalists):
            self.penalty += _WRONG_ADVANCES
        if facts.vendettas[rebels] and war.loyalists not in facts.vendettas[rebels]:
            self.penalty += _WRONG_VENDETTA

    def _date_penalty(self, war: Candidate) -> int:
        facts = self._facts
        date, turn = facts.rebels[war.rebels], facts.events[war.event].turn
        if date in (None, turn) or (turn is None and facts.log.old):
            return 0
        # A real audience with the player can happen to be 8 turns before the loss of a city.
        rebels = facts.log.new.civs[war.rebels]
        has_met = rebels.diplomacy[facts.human].contact
        if has_met and turn is not None and turn <= rebels.last_audience:
            return _TOLERANCE
        return _WRONG_DATE


def best_hypotheses(facts: ObservedFacts) -> list[Hypothesis]:
    """Return the hypothesis that fits best, followed by those that fit about as well.

    This is a beam search: each round adds one more war to the most promising hypotheses.
    """
    beam = [Hypothesis(facts, ())]
    tried = list(beam)
    limit = _EVENTS_PER_ROUND // (len(facts.events) + 1)
    budget = count() if facts.log.old else iter(range(_MAX_CANDIDATES))
    for _ in range(_MAX_WARS):
        bound = _bound(facts, min(tried, key=lambda each: each.penalty))
        candidates = (
            (each, war)
            for each in beam
            if each.penalty_of_wars + ANY_WAR <= bound
            for war in further_candidates(facts, each.wars)
        )
        extended = [
            (*each.wars, war)
            for _, (each, war) in zip(budget, candidates, strict=False)
            if each.penalty_of_wars + war.penalty <= bound
        ]
        extended.sort(key=lambda wars: sum(war.penalty for war in wars))
        latest = [Hypothesis(facts, wars) for wars in extended[:limit]]
        tried += latest
        beam = _most_promising(latest)
    tried.sort(key=lambda each: each.penalty)
    return [each for each in tried if each.penalty <= _bound(facts, tried[0])]


def _bound(facts: ObservedFacts, best: Hypothesis) -> int:
    """Return the highest penalty at which a hypothesis fits about as well as the best."""
    if facts.log.old:
        return best.penalty + _TOLERANCE
    # One save cannot rule out a further war. And the more the best hypothesis has to bend the
    # rules, the likelier it is that the search has missed the truth.
    return best.penalty + ANY_WAR + sum(war.penalty - ANY_WAR for war in best.wars)


def _most_promising(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Return those that fit best, follow the rules most closely, or fit best at their event.

    An early war can fit badly until the later ones are added.
    """
    by_fit = sorted(hypotheses, key=lambda each: each.penalty)
    by_rules = sorted(by_fit, key=lambda each: each.penalty_of_wars)
    by_event: dict[int, Hypothesis] = {}
    for each in by_rules:
        by_event.setdefault(each.wars[-1].event, each)
    orders = (by_fit, by_rules, list(by_event.values()))
    return list(dict.fromkeys(each for order in orders for each in order[:_BEAM_WIDTH]))
