"""The other losses that can have caused a civil war, although the search did not choose them.

The search prunes hypotheses and prefers few wars, so the survivors can agree on something false.
That happens when losses lie close together, when rebels split again, or when nothing fits well.
"""

from collections.abc import Iterator, Sequence

from civformats.sve import CIV_SLOTS
from civtools.analysis.history.candidates import ANY_WAR, Candidate
from civtools.analysis.history.facts import ObservedFacts
from civtools.analysis.history.search import Hypothesis


def rival_versions(
    facts: ObservedFacts, good: Sequence[Hypothesis], war: Candidate
) -> Iterator[Candidate]:
    """Yield a war of the best hypothesis again for each other loss that can have caused it."""
    best, slot, parent = good[0], war.rebels, war.loyalists
    earlier = [each for each in best.wars if each.event < war.event]
    grandparents = {each.loyalists for each in earlier if each.rebels == parent}
    repeats = [
        each
        for each in best.wars
        if (each.rebels, each.loyalists) == (slot, parent) and each.division.cities
    ] or [war]
    # A clear war bends no rule, and its parent is not a rebel civ, whose Palace is only a guess.
    is_clear = repeats[0].penalty == ANY_WAR and not (
        grandparents or best.is_impossible or facts.log.is_full
    )
    if is_clear and len(repeats) > 1 and best.penalty == best.penalty_of_wars:
        # The search has found the repeated war, and nothing in the save contradicts it.
        return
    knows_parent = parent in facts.vendettas[slot] or (is_clear and _is_dated(facts, war))
    # For each slot: the earliest event at which rebels may have taken it.
    births: dict[int, int] = {}
    for each in (each for hypothesis in good for each in hypothesis.wars):
        births[each.rebels] = min(each.event, births.get(each.rebels, each.event))

    for index in _possible_losses(facts, war):
        can_repeat = index > war.event and _is_same_round(facts, war, index)
        for loser in {each.losers[index].civ for each in good}:
            if loser is None or loser in (parent, slot):
                if not is_clear or (can_repeat and loser != slot):
                    yield war._replace(event=index)
            elif not knows_parent:
                # The cities may have come by way of other rebels, or straight from a grandparent.
                is_related = loser in grandparents or births.get(loser, index) < index
                if is_related or best.is_impossible:
                    yield war._replace(event=index, loyalists=loser)


def _possible_losses(facts: ObservedFacts, war: Candidate) -> Iterator[int]:
    """Yield the losses at which a war's slot can have taken its present rebels."""
    slot, is_dated = war.rebels, _is_dated(facts, war)
    for index, event in enumerate(facts.events):
        if facts.ends_later(slot, index):
            continue
        if event.civ == slot != facts.human and event.kind in ("founded", "captured"):
            return
        # The rebels' date is that of the last war into their slot.
        if is_dated and index > war.event and event.turn not in (None, facts.rebels[slot]):
            return
        if event.is_loss and (not is_dated or _is_same_round(facts, war, index)):
            yield index


def _is_dated(facts: ObservedFacts, war: Candidate) -> bool:
    """Return whether the rebels' last audience confirms the turn of a war."""
    date = facts.rebels[war.rebels]
    return date is not None and date == facts.events[war.event].turn


def _is_same_round(facts: ObservedFacts, war: Candidate, index: int) -> bool:
    """Return whether a war and a loss can have happened with no move of the rebels in between.

    The game counts a civ's cities only in its move, so until then another war can use its slot.
    """

    def rounds(event: int) -> set[int]:
        move = facts.moves[event]
        if facts.events[event].kind == "captured":
            return {(move - war.rebels) // CIV_SLOTS}
        # The log does not say in whose move a city was destroyed.
        return {move // CIV_SLOTS - 1, move // CIV_SLOTS}

    return not rounds(war.event).isdisjoint(rounds(index))
