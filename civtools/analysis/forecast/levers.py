"""What would have to change for a civil war to happen, or not to."""

from __future__ import annotations

from collections.abc import Iterator

from civtools.analysis.forecast.outlook import Outlook
from civtools.common.wording import counted, listed
from civtools.model.save import Civ, Save
from civtools.rules.civil_war import SAFE_CITY_COUNT
from civtools.rules.counters import GOLD_PER_POINT, POINTS_PER_CITIZEN, rank_score

_TOP_RANK = 7


def _points(amount: int) -> str:
    citizens = counted(-(-amount // POINTS_PER_CITIZEN), "citizen")
    return f"{counted(amount, 'rank point')} ({amount * GOLD_PER_POINT:,} gold, or {citizens})"


def points_to_pass(behind: Civ, ahead: Civ) -> int:
    """Count how far the gap must close for `behind` to outrank `ahead`. Lower slots win ties."""
    return rank_score(ahead) - rank_score(behind) + (behind.slot > ahead.slot)


def ways_to_start(civ: Civ, later: Save, now: Outlook) -> Iterator[str]:
    failed = {condition.name for condition in now.conditions if not condition.met}
    fresh = later.civs[civ.slot]
    if failed & {"computer", "palace"}:
        yield "the city must be the capital of a civ that the computer plays"
        return
    if "cities" in failed:
        needed = SAFE_CITY_COUNT + 1 - fresh.city_count
        more = f"{needed} more {'city' if needed == 1 else 'cities'}"
        yield f"the {civ.title} need {more}" if needed > 0 else "the city count must catch up"
    if "rank" in failed:
        points = points_to_pass(fresh, later.human)
        if civ.is_barbarian or later.human.is_barbarian:
            yield "a rank must be patched, as the barbarians are never ranked"
        elif points > 0:
            yield f"the human must lose {_points(points)}, or the {civ.title} gain as many"
        else:
            yield "the ranks must catch up, as they do when the turn ends"
    if "slot" in failed:
        weakest = _weakest_other(fresh)
        size = f"{counted(weakest.city_count, 'city')}, {counted(weakest.unit_count, 'unit')}"
        yield f"a slot must come free; nearest to it are the {weakest.title} ({size})"


def ways_to_stop(civ: Civ, later: Save) -> Iterator[str]:
    fresh = later.civs[civ.slot]
    if (cities := fresh.city_count - SAFE_CITY_COUNT) > 0:
        yield f"the {civ.title} lose {counted(cities, 'city')}"
    points = points_to_pass(later.human, fresh)
    if points > 0 and not later.human.is_barbarian:
        yield f"the human gains {_points(points)}"
    free = [each.slot for each in civ.save.civs.nations if not (each.city_count or each.unit_count)]
    yield f"a civ has a city or an army in {'each of slots' if free[1:] else 'slot'} {listed(free)}"


def _weakest_other(civ: Civ) -> Civ:
    others = (each for each in civ.save.civs.nations if not each.is_human and each is not civ)
    return min(others, key=lambda each: (each.city_count, each.unit_count))


def edits_to_start(civ: Civ, now: Outlook) -> list[str]:
    """List the edits after which the capital's fall would split a civ, within this turn."""
    failed = {condition.name for condition in now.conditions if not condition.met}
    if failed & {"computer", "palace"} or len(civ.cities) < 2:
        return []
    edits = [f"civs.{civ.slot}.city_count={SAFE_CITY_COUNT + 1}"] * ("cities" in failed)
    if "rank" in failed:
        edits.append(f"civs.{civ.slot}.rank={_TOP_RANK}")
        edits += [f"human.rank={_TOP_RANK - 1}"] * (civ.save.human.rank >= _TOP_RANK)
    if "slot" in failed:
        edits.append(f"civs.{_weakest_other(civ).slot}.active=false")
    return edits
