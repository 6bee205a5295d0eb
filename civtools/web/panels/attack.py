"""The panel that plans an assault on a foreign city."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from civtools.analysis.assault import (
    RESULTS,
    adjacent_army,
    best_attacker,
    buildable_types,
    describe_needed,
    make_plan,
    place_beside,
    unit_name,
)
from civtools.analysis.city.view import revolt_text
from civtools.analysis.replay.replay import require_foreign
from civtools.common.errors import CivError, damage_errors
from civtools.common.wording import format_percent, join_counts
from civtools.model import tables
from civtools.model.ids import UnitId
from civtools.model.lookup import city_in_use
from civtools.model.save import City
from civtools.rules.assault import Attacker
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.panel import Panel

# Each group is a unit type, whether they are veterans, and their number.
Army = Sequence[Sequence[int]]


class _Group(NamedTuple):
    """Equal units that attack in a row, with the army that each of its buttons leads to."""

    name: str
    type: int
    size: int
    more: Army
    fewer: Army
    promoted: Army
    is_veteran: bool


def attack_panel(game: OpenGame, city: int, army: Army | None = None) -> Panel:
    """Show the chances of an `army` against a city. The default is the units beside it."""
    save = game.save
    save.require_map()
    target, human = city_in_use(save, city), save.human
    require_foreign(target, human)
    with damage_errors():
        if army is None:
            army = _as_groups(
                [unit for unit in adjacent_army(target, human) if _fits(target, unit)]
            )
        units = [
            place_beside(target, save.unit_types[kind], bool(is_veteran))
            for kind, is_veteran, count in army
            for _ in range(min(count, tables.USABLE_UNIT_SLOTS + 1))
        ]
        best = next((unit for unit in _choices(target) if unit.stats == best_attacker(human)), None)
        plan = make_plan(target, human, units, need=best)
    buildable = buildable_types(human)
    choices = sorted(_choices(target), key=lambda unit: unit.stats not in buildable)
    html = render(
        "attack.html",
        here={"name": "attack", "city": city, "army": army},
        city=target,
        plan=plan,
        results=RESULTS,
        garrison=join_counts(plan.garrison) or "none",
        needed=describe_needed(plan) if plan.needed else "",
        revolt=revolt_text(target),
        groups=[_group(target, army, index) for index in range(len(army))],
        is_full=len(units) >= tables.USABLE_UNIT_SLOTS,
        additions=[(unit.stats, _merged([*army, [unit.stats.slot, 0, 1]])) for unit in choices],
        buildable=buildable,
        percent=format_percent,
    )
    address = {"name": "attack", "city": city, "army": army}
    return Panel(f"Attack {target.title}", html, [target.position], address=address)


def _fits(city: City, unit: Attacker) -> bool:
    """Return whether a real unit stands where the planner would put one of its type."""
    with suppress(CivError):
        return place_beside(city, unit.stats, unit.veteran) == unit
    return False


def _choices(city: City) -> list[Attacker]:
    """Return a unit of each type that can attack a city."""
    units = []
    for stats in city.save.unit_types:
        with suppress(CivError):
            units.append(place_beside(city, stats, is_veteran=False))
    return [unit for unit in units if unit.can_attack and unit.stats.slot != UnitId.NUCLEAR]


def _as_groups(units: Sequence[Attacker]) -> Army:
    return _merged([[unit.stats.slot, int(unit.veteran), 1] for unit in units])


def _merged(army: Army) -> Army:
    """Return an army without empty groups, and with equal neighboring groups joined."""
    runs = groupby((group for group in army if group[2] > 0), key=lambda group: group[:2])
    return [[*kind, sum(group[2] for group in run)] for kind, run in runs]


def _group(city: City, army: Army, index: int) -> _Group:
    kind, is_veteran, count = army[index]

    def changed(*group: int) -> Army:
        return _merged([*army[:index], list(group), *army[index + 1 :]])

    return _Group(
        name=unit_name(city.save.unit_types[kind], bool(is_veteran)),
        type=kind,
        size=count,
        more=changed(kind, is_veteran, count + 1),
        fewer=changed(kind, is_veteran, count - 1),
        promoted=changed(kind, int(not is_veteran), count),
        is_veteran=bool(is_veteran),
    )
