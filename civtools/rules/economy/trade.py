"""A city's trade, its division into tax, luxuries and science, and the upkeep of its buildings."""

from typing import NamedTuple

from civtools.model import tables
from civtools.model.ids import Advance, Building, Difficulty, Government, Specialist, Wonder
from civtools.model.prices import PRICES
from civtools.rules.advances import first_to_learn
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.workers import Assignment


class Trade(NamedTuple):
    """`total` includes routes and is before corruption. `stored` goes into the city's record."""

    total: int
    from_routes: int
    corruption: int
    tax: int
    luxuries: int
    science: int
    stored: int


def divide_trade(context: CityContext, assignment: Assignment) -> Trade:
    """Add the routes, subtract corruption, divide by the rates, and apply building bonuses."""
    civ, buildings, own = context.civ, context.buildings, assignment.harvest.trade
    distance, has_court = context.capital_distance, Building.COURTHOUSE in buildings

    def loss(trade: int, halved: bool) -> int:
        if context.government == Government.DEMOCRACY:
            return 0
        return divide(divide(3 * trade * distance, 20 * context.government + 80), 1 + halved)

    stored = (own - loss(own, has_court or Building.PALACE in buildings) + 128) % 256 - 128
    total = _with_routes(context, own, stored)
    corruption = loss(total, has_court)
    net = total - corruption
    luxuries = clamp(divide(net * civ.luxury_rate + 5, 10), 0, total)
    tax = clamp(divide(net * civ.tax_rate + 5, 10), 0, net - luxuries)
    science = net - luxuries - tax + 2 * assignment.specialist_types.count(Specialist.SCIENTIST)
    tax += 2 * assignment.specialist_types.count(Specialist.TAXMAN)
    luxuries += 2 * assignment.specialist_types.count(Specialist.ENTERTAINER)
    for _ in {Building.MARKETPLACE, Building.BANK} & buildings:
        tax, luxuries = tax + divide(tax, 2), luxuries + divide(luxuries, 2)
    return Trade(
        total,
        total - own,
        corruption,
        tax,
        luxuries,
        _with_science_buildings(context, science),
        stored,
    )


def _with_routes(context: CityContext, trade: int, stored: int) -> int:
    for slot in context.city.routes:
        if slot != tables.NONE:
            other = context.save.cities[slot]
            theirs = stored if slot == context.city.slot else other.trade
            trade += divide(theirs + trade + 4, 16 if other.owner == context.civ.slot else 8)
    return trade


def _with_science_buildings(context: CityContext, science: int) -> int:
    schools = len({Building.LIBRARY, Building.UNIVERSITY} & context.buildings)
    each = divide(science, 2) + divide(science, 3) * context.owns(Wonder.ISAAC_NEWTONS_COLLEGE)
    return (science + schools * each) * (1 + context.has_here(Wonder.COPERNICUS_OBSERVATORY))


def bulbs_from(context: CityContext, science: int) -> int:
    """Return the bulbs that a city's science adds to research."""
    if context.government == Government.ANARCHY:
        return 0
    bulbs = science
    if context.owns(Wonder.SETI_PROGRAM):
        bulbs += divide(science, 2)
    if _has_catch_up_bonus(context):
        bulbs += science
    return bulbs


def _has_catch_up_bonus(context: CityContext) -> bool:
    game = context.save.game
    return (
        context.is_human
        and game.difficulty == Difficulty.CHIEFTAIN
        and game.researching in tables.ADVANCES
        and not context.civ.knows(game.researching)
        and first_to_learn(context.save, game.researching) != 0
    )


def upkeep_by_building(context: CityContext) -> dict[Building, int]:
    """Return each building's upkeep, in order of payment. Only the player pays upkeep."""
    if context.government == Government.ANARCHY or not context.is_human:
        return {}
    paid = sorted(context.buildings - {Building.PALACE})
    upkeep = {building: PRICES[building].upkeep for building in paid}
    if Building.BARRACKS in upkeep:
        difficulty = context.save.game.difficulty
        surcharges = [
            difficulty >= Difficulty.PRINCE,
            difficulty >= Difficulty.EMPEROR,
            context.civ.knows(Advance.GUNPOWDER),
            context.civ.knows(Advance.COMBUSTION),
        ]
        upkeep[Building.BARRACKS] += surcharges.count(True)
    return upkeep
