"""A city's trade, and where it goes."""

from typing import NamedTuple

from civtools.model import tables
from civtools.model.ids import Advance, Building, Difficulty, Government, Specialist, Wonder
from civtools.model.prices import PRICES
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.discovery import first_to_learn
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.workers import Staff


class Trade(NamedTuple):
    """`total` has the routes, and is before corruption. `stored` goes into the city's record."""

    total: int
    from_routes: int
    corruption: int
    tax: int
    luxuries: int
    science: int
    stored: int


def divide_trade(setting: CityContext, staff: Staff) -> Trade:
    """Add the routes, take off corruption, share by the rates, and apply the buildings."""
    civ, buildings, own = setting.civ, setting.buildings, staff.harvest.trade
    distance, has_court = setting.distance_from_rule, Building.COURTHOUSE in buildings

    def loss(trade: int, halved: bool) -> int:
        if setting.government == Government.DEMOCRACY:
            return 0
        return divide(divide(3 * trade * distance, 20 * setting.government + 80), 1 + halved)

    stored = (own - loss(own, has_court or Building.PALACE in buildings) + 128) % 256 - 128
    total = _with_routes(setting, own, stored)
    corruption = loss(total, has_court)
    net = total - corruption
    luxuries = clamp(divide(net * civ.luxury_rate + 5, 10), 0, total)
    tax = clamp(divide(net * civ.tax_rate + 5, 10), 0, net - luxuries)
    science = net - luxuries - tax + 2 * staff.seats.count(Specialist.SCIENTIST)
    tax += 2 * staff.seats.count(Specialist.TAXMAN)
    luxuries += 2 * staff.seats.count(Specialist.ENTERTAINER)
    for _ in {Building.MARKETPLACE, Building.BANK} & buildings:
        tax, luxuries = tax + divide(tax, 2), luxuries + divide(luxuries, 2)
    return Trade(
        total, total - own, corruption, tax, luxuries, _with_schools(setting, science), stored
    )


def _with_routes(setting: CityContext, trade: int, stored: int) -> int:
    for slot in setting.city.routes:
        if slot != tables.NONE:
            other = setting.save.cities[slot]
            theirs = stored if slot == setting.city.slot else other.trade
            trade += divide(theirs + trade + 4, 16 if other.owner == setting.civ.slot else 8)
    return trade


def _with_schools(setting: CityContext, science: int) -> int:
    schools = len({Building.LIBRARY, Building.UNIVERSITY} & setting.buildings)
    each = divide(science, 2) + divide(science, 3) * setting.owns(Wonder.ISAAC_NEWTONS_COLLEGE)
    return (science + schools * each) * (1 + setting.has_here(Wonder.COPERNICUS_OBSERVATORY))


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
