"""What would have to change to cause a civil war, or to prevent one."""

from __future__ import annotations

import math
from collections.abc import Iterator

from civtools.analysis.forecast.prediction import SplitPrediction
from civtools.common.wording import join_and, pluralize
from civtools.model.save import Civ
from civtools.rules.civil_war import SAFE_CITY_COUNT
from civtools.rules.counters import GOLD_PER_POINT, POINTS_PER_CITIZEN, rank_score
from civtools.save import Save

_TOP_RANK = 7


def points_to_pass(behind: Civ, ahead: Civ) -> int:
    """Return the points needed for `behind` to outrank `ahead`. Lower slots win ties."""
    gap = rank_score(ahead) - rank_score(behind)
    if behind.slot > ahead.slot:
        return gap + 1
    return gap


def ways_to_start(civ: Civ, recounted: Save, now: SplitPrediction) -> Iterator[str]:
    """Yield what must change for a split: one phrase for each condition that is not met."""
    failed = _failed_conditions(now)
    fresh = recounted.civs[civ.slot]
    if "computer" in failed or "palace" in failed:
        yield "the city must be the capital of a computer civ"
        return
    if "cities" in failed:
        yield _way_to_enough_cities(fresh)
    if "rank" in failed:
        yield _way_to_higher_rank(fresh, recounted.human)
    if "slot" in failed:
        weakest = _weakest_other(fresh)
        size = f"{pluralize(weakest.city_count, 'city')}, {pluralize(weakest.unit_count, 'unit')}"
        yield f"a civ slot must become free; the weakest civ is the {weakest.title} ({size})"


def _way_to_enough_cities(civ: Civ) -> str:
    needed = SAFE_CITY_COUNT + 1 - civ.city_count
    if needed <= 0:
        return "the stored city count must be updated, which happens in their next turn"
    if needed == 1:
        return f"the {civ.title} need 1 more city"
    return f"the {civ.title} need {needed} more cities"


def _way_to_higher_rank(civ: Civ, human: Civ) -> str:
    if civ.is_barbarian or human.is_barbarian:
        return "a rank must be edited, because the barbarians are never ranked"
    points = points_to_pass(civ, human)
    if points > 0:
        return f"you must lose {_points_text(points)}, or the {civ.title} must gain as many"
    return "the stored ranks must be updated, which happens at the end of the turn"


def ways_to_stop(civ: Civ, recounted: Save) -> Iterator[str]:
    """Yield the changes that would prevent a split. Any one of them is enough."""
    fresh = recounted.civs[civ.slot]
    surplus_cities = fresh.city_count - SAFE_CITY_COUNT
    if surplus_cities > 0:
        yield f"the {civ.title} lose {pluralize(surplus_cities, 'city')}"

    points = points_to_pass(recounted.human, fresh)
    if points > 0 and not recounted.human.is_barbarian:
        yield f"you gain {_points_text(points)}"

    free = [each.slot for each in civ.save.civs.nations if not (each.city_count or each.unit_count)]
    if len(free) > 1:
        yield f"new civs fill the free slots, {join_and(free)}, so rebels have no room"
    else:
        yield f"a new civ fills the free slot, {join_and(free)}, so rebels have no room"


def edits_to_start(civ: Civ, now: SplitPrediction) -> list[str]:
    """Return the edits that make the capture of a civ's capital split it during this turn."""
    failed = _failed_conditions(now)
    if "computer" in failed or "palace" in failed or len(civ.cities) < 2:
        return []
    edits = []
    if "cities" in failed:
        edits.append(f"civs.{civ.slot}.city_count={SAFE_CITY_COUNT + 1}")
    if "rank" in failed:
        edits.append(f"civs.{civ.slot}.rank={_TOP_RANK}")
        if civ.save.human.rank >= _TOP_RANK:
            edits.append(f"human.rank={_TOP_RANK - 1}")
    if "slot" in failed:
        edits.append(f"civs.{_weakest_other(civ).slot}.active=false")
    return edits


def cost_of_edits(civ: Civ, now: SplitPrediction) -> str:
    """Describe the side effects of `edits_to_start`, especially any civ that they remove."""
    if not edits_to_start(civ, now):
        return ""
    if "slot" not in _failed_conditions(now):
        return "You can force a split by changing stored counters, until the game recounts them."
    victim = _weakest_other(civ)
    holdings = f"{pluralize(len(victim.cities), 'city')} and {pluralize(len(victim.units), 'unit')}"
    return f"Making it split removes the {victim.title} from the game, with their {holdings}."


def _failed_conditions(prediction: SplitPrediction) -> set[str]:
    return {condition.name for condition in prediction.obstacles}


def _points_text(points: int) -> str:
    citizens = pluralize(math.ceil(points / POINTS_PER_CITIZEN), "citizen")
    return f"{pluralize(points, 'rank point')} ({points * GOLD_PER_POINT:,} gold, or {citizens})"


def _weakest_other(civ: Civ) -> Civ:
    others = (each for each in civ.save.civs.nations if not each.is_human and each is not civ)
    return min(others, key=lambda each: (each.city_count, each.unit_count))
