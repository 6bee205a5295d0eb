"""A city's citizens: happy, content or unhappy, stage by stage."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from civtools.common.errors import OutOfRangeError
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Advance, Building, Government, Wonder
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.economy.context import CityContext

_MARTIAL_LAW_LIMIT = 3
_MAX_STACK_STEPS = 31


class Stage(NamedTuple):
    """The citizens after one stage, and the `causes` that applied in it."""

    name: str
    happy: int
    content: int
    unhappy: int
    causes: list[str]


class _MoodCounter:
    """A running count of the citizens' moods.

    `reserve` is the unhappiness beyond the city's size, which must be removed before any citizen
    becomes content.
    """

    def __init__(self, size: int, specialists: int) -> None:
        self.size, self.room = size, max(size - specialists, 0)
        self.happy = self.unhappy = self.reserve = 0
        self.stages: list[Stage] = []

    def end_stage(self, name: str, causes: Iterable[str]) -> None:
        self.happy = clamp(self.happy, 0, self.size)
        while self.reserve > 0 and self.unhappy < self.reserve:
            self.reserve, self.unhappy = self.reserve - 1, self.unhappy + 1
        self.unhappy = clamp(self.unhappy, 0, self.size)
        while self.happy + self.unhappy > self.room:
            if self.reserve > 0:
                self.reserve -= 1
            else:
                self.happy = max(self.happy - 1, 0)
            self.unhappy = max(self.unhappy - 1, 0)
        content = self.room - self.happy - self.unhappy
        self.stages.append(Stage(name, self.happy, content, self.unhappy, list(causes)))


def compute_happiness(context: CityContext, specialists: int, luxuries: int) -> list[Stage]:
    """Return the five stages of the game's happiness screen."""
    moods = _MoodCounter(context.size, specialists)
    _start(context, moods)
    moods.happy = divide(luxuries, 2)
    moods.end_stage("Luxuries", [f"{luxuries} luxuries"] if luxuries else [])
    effects = {name: amount for name, amount in _building_effects(context) if amount}
    moods.unhappy -= sum(effects.values())
    moods.end_stage("Buildings", effects)
    _apply_units(context, moods)
    _apply_wonders(context, moods)
    return moods.stages


def is_celebrating(context: CityContext, mood: Stage) -> bool:
    """Return whether a city in this mood qualifies for a celebration."""
    if context.civ.is_barbarian or context.government == Government.ANARCHY:
        return False
    return context.size >= 3 and not mood.unhappy and mood.happy >= (context.size + 1) // 2


def empire_unrest(context: CityContext) -> int:
    """Return how many citizens are unhappy here because the player has many cities."""
    if not context.is_human:
        return 0
    city_limit = (7 - context.save.game.difficulty) * (context.government // 2 + 2)
    if city_limit <= 0:
        raise OutOfRangeError(f"the difficulty is unknown ({context.save.game.difficulty})")
    return divide(context.city.slot % city_limit + context.civ.city_count - city_limit, city_limit)


def base_content(context: CityContext) -> int:
    """Return how many citizens start content, before the number of cities is considered."""
    return 6 - context.save.game.difficulty if context.is_human else 3


def _start(context: CityContext, moods: _MoodCounter) -> None:
    born_content = base_content(context)
    unrest = empire_unrest(context)
    unhappy = context.size - born_content + unrest
    moods.unhappy, moods.reserve = min(unhappy, context.size), max(unhappy - context.size, 0)
    reasons = [f"{born_content} start content"]
    if unrest > 0:
        reasons.append(f"{unrest} fewer with {context.civ.city_count} cities")
    moods.end_stage("Base", reasons)


def _building_effects(context: CityContext) -> Iterator[tuple[str, int]]:
    knows = context.civ.knows
    if Building.COLOSSEUM in context.buildings:
        yield Building.COLOSSEUM.title, 3
    if Building.CATHEDRAL in context.buildings and knows(Advance.RELIGION):
        yield Building.CATHEDRAL.title, 4
        yield Wonder.MICHELANGELOS_CHAPEL.title, 2 * context.owns(Wonder.MICHELANGELOS_CHAPEL)
    if Building.TEMPLE in context.buildings:
        is_mystic = knows(Advance.MYSTICISM)
        yield Building.TEMPLE.title, 2 if is_mystic else int(knows(Advance.CEREMONIAL_BURIAL))
        yield Wonder.ORACLE.title, (1 + is_mystic) * context.owns(Wonder.ORACLE)


def _apply_units(context: CityContext, moods: _MoodCounter) -> None:
    if context.is_representative:
        each = (
            1 + (context.government == Government.DEMOCRACY) - context.owns(Wonder.WOMENS_SUFFRAGE)
        )
        away = len(context.away)
        moods.unhappy += away * each
        moods.end_stage("Units", [f"{pluralize(away, 'unit')} away"] if away * each else [])
    else:
        guards = min(_martial_law_units(context), _MARTIAL_LAW_LIMIT)
        moods.unhappy -= min(guards, moods.unhappy)
        moods.end_stage("Units", [f"martial law, {pluralize(guards, 'unit')}"] if guards else [])


def _martial_law_units(context: CityContext) -> int:
    city, civ = context.city, context.civ
    types = [packed & tables.GARRISON_TYPE for packed in city.packed_defenders]
    is_shown = city.tile.unit_flag and city.tile.occupier_slot == civ.slot
    for first in civ.units.at(city.position)[:1] if is_shown else ():
        unit = first
        for _ in range(_MAX_STACK_STEPS):
            types.append(unit.type)
            if unit.next in (tables.NONE, first.slot):
                break
            unit = civ.units[unit.next]
    return sum(context.save.unit_types[each].attack != 0 for each in types)


def _apply_wonders(context: CityContext, moods: _MoodCounter) -> None:
    active = list(filter(context.owns, (Wonder.HANGING_GARDENS, Wonder.CURE_FOR_CANCER)))
    moods.happy += len(active)
    if context.has_here(Wonder.SHAKESPEARES_THEATRE):
        moods.unhappy = 0
        active.append(Wonder.SHAKESPEARES_THEATRE)
    if context.has_on_continent(Wonder.JS_BACHS_CATHEDRAL):
        moods.unhappy -= 2
        active.append(Wonder.JS_BACHS_CATHEDRAL)
    moods.end_stage("Wonders", (wonder.title for wonder in active))
