"""What a city gives to research, and what its buildings cost."""

from civtools.model import tables
from civtools.model.ids import Advance, Building, Difficulty, Government, Wonder
from civtools.model.prices import PRICES
from civtools.rules.arithmetic import divide
from civtools.rules.discovery import first_to_learn
from civtools.rules.economy.context import CityContext


def bulbs_from(setting: CityContext, science: int) -> int:
    """Work out what research gets from a city's science."""
    if setting.government == Government.ANARCHY:
        return 0
    bulbs = science
    if setting.owns(Wonder.SETI_PROGRAM):
        bulbs += divide(science, 2)
    if _is_helped_to_catch_up(setting):
        bulbs += science
    return bulbs


def _is_helped_to_catch_up(setting: CityContext) -> bool:
    game = setting.save.game
    return (
        setting.is_human
        and game.difficulty == Difficulty.CHIEFTAIN
        and game.researching in tables.ADVANCES
        and not setting.civ.knows(game.researching)
        and first_to_learn(setting.save, game.researching) != 0
    )


def upkeep_by_building(setting: CityContext) -> dict[Building, int]:
    """List what each building costs a turn, in the order of paying. Only the human pays."""
    if setting.government == Government.ANARCHY or not setting.is_human:
        return {}
    paid = sorted(setting.buildings - {Building.PALACE})
    upkeep = {building: PRICES[building].upkeep for building in paid}
    if Building.BARRACKS in upkeep:
        difficulty = setting.save.game.difficulty
        surcharges = [
            difficulty >= Difficulty.PRINCE,
            difficulty >= Difficulty.EMPEROR,
            setting.civ.knows(Advance.GUNPOWDER),
            setting.civ.knows(Advance.COMBUSTION),
        ]
        upkeep[Building.BARRACKS] += surcharges.count(True)
    return upkeep
