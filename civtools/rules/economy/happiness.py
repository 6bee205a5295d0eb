"""A city's citizens: happy, content or unhappy, stage by stage."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from civtools.common.errors import OutOfRangeError
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Advance, Building, Government, Wonder
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.economy.context import CityContext

_MOST_GUARDS = 3
_RING_STEPS = 31


class Stage(NamedTuple):
    """The citizens after one stage, and what was at work in it."""

    name: str
    happy: int
    content: int
    unhappy: int
    causes: list[str]


class _Crowd:
    """`reserve` is the unhappiness beyond the city's size, which has to be worked off first."""

    def __init__(self, size: int, specialists: int) -> None:
        self.size, self.room = size, max(size - specialists, 0)
        self.happy = self.unhappy = self.reserve = 0
        self.stages: list[Stage] = []

    def settle(self, name: str, causes: Iterable[str]) -> None:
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


def compute_happiness(setting: CityContext, specialists: int, luxuries: int) -> list[Stage]:
    """Go through the five stages of the game's own mood screen."""
    crowd = _Crowd(setting.size, specialists)
    _start(setting, crowd)
    crowd.happy = divide(luxuries, 2)
    crowd.settle("Luxuries", [f"{luxuries} luxuries"] if luxuries else [])
    comforts = {name: amount for name, amount in _comforts(setting) if amount}
    crowd.unhappy -= sum(comforts.values())
    crowd.settle("Buildings", comforts)
    _weigh_units(setting, crowd)
    _weigh_wonders(setting, crowd)
    return crowd.stages


def is_celebrating(setting: CityContext, mood: Stage) -> bool:
    """Tell whether a city in this mood has reason to celebrate."""
    if setting.civ.is_barbarian or setting.government == Government.ANARCHY:
        return False
    return setting.size >= 3 and not mood.unhappy and mood.happy >= (setting.size + 1) // 2


def empire_unrest(setting: CityContext) -> int:
    """Count the citizens that the number of the human's cities makes unhappy here."""
    if not setting.is_human:
        return 0
    bearable = (7 - setting.save.game.difficulty) * (setting.government // 2 + 2)
    if bearable <= 0:
        raise OutOfRangeError(f"there is no difficulty {setting.save.game.difficulty}")
    return divide(setting.city.slot % bearable + setting.civ.city_count - bearable, bearable)


def _start(setting: CityContext, crowd: _Crowd) -> None:
    born_content = 6 - setting.save.game.difficulty if setting.is_human else 3
    unrest = empire_unrest(setting)
    unhappy = setting.size - born_content + unrest
    crowd.unhappy, crowd.reserve = min(unhappy, setting.size), max(unhappy - setting.size, 0)
    reasons = [f"{born_content} are born content"]
    if unrest > 0:
        reasons.append(f"{unrest} fewer in an empire of {setting.civ.city_count} cities")
    crowd.settle("At first", reasons)


def _comforts(setting: CityContext) -> Iterator[tuple[str, int]]:
    knows = setting.civ.knows
    if Building.COLOSSEUM in setting.buildings:
        yield Building.COLOSSEUM.title, 3
    if Building.CATHEDRAL in setting.buildings and knows(Advance.RELIGION):
        yield Building.CATHEDRAL.title, 4
        yield Wonder.MICHELANGELOS_CHAPEL.title, 2 * setting.owns(Wonder.MICHELANGELOS_CHAPEL)
    if Building.TEMPLE in setting.buildings:
        is_mystic = knows(Advance.MYSTICISM)
        yield Building.TEMPLE.title, 2 if is_mystic else int(knows(Advance.CEREMONIAL_BURIAL))
        yield Wonder.ORACLE.title, (1 + is_mystic) * setting.owns(Wonder.ORACLE)


def _weigh_units(setting: CityContext, crowd: _Crowd) -> None:
    if setting.is_representative:
        each = (
            1 + (setting.government == Government.DEMOCRACY) - setting.owns(Wonder.WOMENS_SUFFRAGE)
        )
        away = len(setting.away)
        crowd.unhappy += away * each
        crowd.settle("Units", [f"{pluralize(away, 'unit')} away"] if away * each else [])
    else:
        guards = min(_guards(setting), _MOST_GUARDS)
        crowd.unhappy -= min(guards, crowd.unhappy)
        crowd.settle("Units", [pluralize(guards, "guard")] if guards else [])


def _guards(setting: CityContext) -> int:
    city, civ = setting.city, setting.civ
    types = [packed & tables.GARRISON_TYPE for packed in city.packed_defenders]
    is_shown = city.tile.unit_flag and city.tile.occupier_slot == civ.slot
    for first in civ.units.at(city.position)[:1] if is_shown else ():
        unit = first
        for _ in range(_RING_STEPS):
            types.append(unit.type)
            if unit.next in (tables.NONE, first.slot):
                break
            unit = civ.units[unit.next]
    return sum(setting.save.unit_types[each].attack != 0 for each in types)


def _weigh_wonders(setting: CityContext, crowd: _Crowd) -> None:
    at_work = list(filter(setting.owns, (Wonder.HANGING_GARDENS, Wonder.CURE_FOR_CANCER)))
    crowd.happy += len(at_work)
    if setting.has_here(Wonder.SHAKESPEARES_THEATRE):
        crowd.unhappy = 0
        at_work.append(Wonder.SHAKESPEARES_THEATRE)
    if setting.is_reached_by(Wonder.JS_BACHS_CATHEDRAL):
        crowd.unhappy -= 2
        at_work.append(Wonder.JS_BACHS_CATHEDRAL)
    crowd.settle("Wonders", (wonder.title for wonder in at_work))
