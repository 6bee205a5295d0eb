"""Problems that outlast the next turn: food deficits, stalled production and a falling treasury.

Each is measured on the state after the next turn. A number of turns counts the next turn as 1.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from civtools.analysis.city.cures import entertainer_cure, store_assignment
from civtools.common.wording import join_and, pluralize
from civtools.model.ids import UnitId
from civtools.model.prices import CENTRE
from civtools.model.save import Civ
from civtools.rules.economy.economy import Economy, turns_to_famine
from civtools.rules.economy.production import is_built_already, product_name
from civtools.rules.economy.trade import divide_trade
from civtools.rules.turn.turn import Turn

StallCause = Literal["already_built", "disorder", "no_shields"]


class FoodDeficit(NamedTuple):
    """A `city` (given by slot) that eats `shortfall` more food a turn than it produces."""

    city: int
    shortfall: int
    turns_to_famine: int
    remedy: str


class StalledProduction(NamedTuple):
    """A `city` (given by slot) that will never finish its production unless something changes."""

    city: int
    production: str
    cause: StallCause
    remedy: str


class Budget(NamedTuple):
    """The gold that the player gains and spends each turn.

    If the treasury is falling, `turns_to_empty` is the turn in which the game sells a building.
    """

    income: int
    upkeep: int
    turns_to_empty: int | None = None
    remedy: str | None = None


def food_deficits(economies: Sequence[Economy]) -> list[FoodDeficit]:
    """Return the cities that are short of food, with the earliest famine first."""
    deficits = []
    for economy in economies:
        city, surplus = economy.city, economy.figures.food_surplus
        if surplus < 0 and (turns := turns_to_famine(city.food, surplus)):
            deficits.append(FoodDeficit(city.slot, -surplus, 1 + turns, _food_remedy(economy)))
    return sorted(deficits, key=lambda deficit: deficit.turns_to_famine)


def _food_remedy(economy: Economy) -> str:
    if moves := _moves_for_food(economy):
        # The parentheses keep a list of coordinates readable.
        targets = [f"({economy.plots[index].position})" for index in moves.values()]
        sources = [f"({economy.plots[index].position})" for index in moves if index >= 0]
        if specialists := len(targets) - len(sources):
            sources.append(pluralize(specialists, "specialist"))
        return f"Work {join_and(targets)} instead of {join_and(sources)}"
    context = economy.context
    has_settlers = any(unit.type == UnitId.SETTLERS for unit in context.units)
    if has_settlers and economy.figures.food >= 2 * context.size:
        return "Rehome or disband its Settlers"
    return "Improve its tiles, or let it shrink"


def _moves_for_food(economy: Economy) -> dict[int, int]:
    """Return the moves of citizens between tiles that end a deficit without causing disorder.

    The keys and values are indexes into the city's tiles. A negative key stands for a specialist.
    """
    assignment = economy.assignment
    food = {index: plot.yields.food for index, plot in enumerate(economy.plots)}
    free = [
        i for i, plot in enumerate(economy.plots) if not (plot.obstacle or i in assignment.worked)
    ]
    free.sort(key=lambda index: (-food[index], -sum(economy.plots[index].yields)))
    workers = sorted(assignment.worked - {CENTRE}, key=lambda index: (food[index], index))
    specialists = list(range(-assignment.specialists, 0))
    for sources in [workers, specialists + workers] if specialists else [workers]:
        moves: dict[int, int] = {}
        surplus = economy.figures.food_surplus
        for source, target in zip(sources, free, strict=False):
            gain = food[target] - food.get(source, 0)
            if surplus < 0 < gain:
                moves[source] = target
                surplus += gain
        if surplus >= 0 and _moves_succeed(economy, moves):
            return moves
    return {}


def _moves_succeed(economy: Economy, moves: dict[int, int]) -> bool:
    city, assignment = economy.city, economy.assignment
    worked = (assignment.worked - set(moves)) | set(moves.values())
    count = assignment.specialists - sum(source < 0 for source in moves)
    trial = city.save.copy().cities[city.slot]
    store_assignment(
        trial,
        assignment._replace(
            worked=worked, specialists=count, specialist_types=assignment.specialist_types[:count]
        ),
    )
    figures = Economy(trial).figures
    return figures.food_surplus >= 0 and not figures.disorder


def stalled_production(turn: Turn, economies: Sequence[Economy]) -> Iterator[StalledProduction]:
    """Yield the cities whose production makes no progress or cannot be completed."""
    # These cities get something new to build during the turn.
    choosing = {event.city for event in turn.events if event.kind in ("builds", "auto_builds")}
    for economy in economies:
        city, figures = economy.city, economy.figures
        cause: StallCause
        if is_built_already(city) and city.slot not in choosing:
            cause, remedy = "already_built", "Change its production"
        elif figures.turns_to_finish:
            continue
        elif figures.disorder:
            cause, remedy = "disorder", _disorder_remedy(economy)
        else:
            cause, remedy = "no_shields", _shield_remedy(economy)
        yield StalledProduction(city.slot, product_name(city), cause, remedy)


def _disorder_remedy(economy: Economy) -> str:
    if cure := entertainer_cure(economy.city):
        return cure.text.capitalize()
    return "Raise the luxury rate"


def _shield_remedy(economy: Economy) -> str:
    figures = economy.figures
    if figures.shields:
        return f"Rehome or disband {pluralize(1 - figures.shield_surplus, 'unit')}"
    return "Work a tile that yields shields"


def budget_of(human: Civ, economies: Sequence[Economy]) -> Budget:
    """Return the player's income and upkeep, and what to do if the treasury is falling."""
    income = sum(economy.figures.gold for economy in economies)
    upkeep = sum(economy.figures.upkeep for economy in economies)
    if income >= upkeep:
        return Budget(income, upkeep)
    # Cities pay one after another, so the treasury can run out partway through a turn.
    lowest = min(accumulate(each.figures.gold - each.figures.upkeep for each in economies))
    safe_turns = max((human.treasury + lowest) // (upkeep - income) + 1, 0)
    return Budget(income, upkeep, safe_turns + 2, _budget_remedy(human, economies, upkeep))


def _budget_remedy(human: Civ, economies: Sequence[Economy], upkeep: int) -> str:
    if sum(economy.figures.tax for economy in economies) >= upkeep:
        return "End the civil disorder, which stops tax collection"
    orderly = [economy for economy in economies if not economy.figures.disorder]
    if rates := _rates_to_cover(human, orderly, upkeep):
        return f"Set {rates}"
    if len(orderly) < len(economies) and (rates := _rates_to_cover(human, economies, upkeep)):
        return f"End the civil disorder, and set {rates}"
    return "Sell a building, or lower the luxury rate" if human.luxury_rate else "Sell a building"


def _rates_to_cover(human: Civ, paying: Sequence[Economy], upkeep: int) -> str | None:
    """Describe the smallest shift from science to taxes that pays the upkeep, if there is one."""
    tax, science = human.tax_rate, human.science_rate
    try:
        for step in range(1, min(science, 10) + 1):
            human.tax_rate, human.science_rate = tax + step, science - step
            if sum(divide_trade(each.context, each.assignment).tax for each in paying) >= upkeep:
                return f"taxes to {10 * human.tax_rate}% and science to {10 * human.science_rate}%"
        return None
    finally:
        human.tax_rate, human.science_rate = tax, science
