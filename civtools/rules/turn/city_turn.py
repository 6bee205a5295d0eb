"""One city's turn, step by step."""

from civtools.model import tables
from civtools.model.ids import Building, Difficulty, Government, UnitId, Wonder
from civtools.model.prices import PRICES
from civtools.model.save import City
from civtools.rules.cities import raze
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.happiness import Stage, compute_happiness, is_celebrating
from civtools.rules.economy.production import (
    is_built_already,
    product_name,
    product_of,
    shields_in_store,
)
from civtools.rules.economy.trade import Trade, bulbs_from, divide_trade, upkeep_by_building
from civtools.rules.sight import create_and_look
from civtools.rules.turn import research
from civtools.rules.turn.research import discover
from civtools.rules.turn.turn import Turn
from civtools.rules.units import remove_unit

_UNITS_THAT_OPEN_THE_SCREEN = (UnitId.SETTLERS, UnitId.DIPLOMAT, UnitId.CARAVAN)


def take_turn(turn: Turn, city: City) -> Economy | None:
    """Play a city's turn. Return its economy at harvest time, or None if it is destroyed."""
    city.shields = shields_in_store(city)
    _starve(turn, city)
    if not city.in_use:
        return None
    _grow(turn, city)
    economy = Economy(city)
    # The game computes these once, even if a new unit or Palace then changes them.
    away, distance = economy.context.away, economy.context.capital_distance
    opens_screen = _harvest_and_build(turn, economy)
    if not city.in_use:
        return None

    context = CityContext(city)
    context.away, context.capital_distance = away, distance
    trade = divide_trade(context, economy.assignment)
    mood = compute_happiness(context, economy.assignment.specialists, trade.luxuries)[-1]
    city.trade = trade.stored

    _disband(turn, city, economy.figures.shields)
    was_calm = not city.disorder
    _update_disorder(turn, city, mood, trade)
    if was_calm and city.disorder:
        opens_screen = True
    _celebrate(turn, economy, mood)
    _research(turn, city, trade, opens_screen)
    _pay_upkeep(turn, city)
    if opens_screen:
        store_figures(city)
    return economy


def store_figures(city: City) -> Economy:
    """Compute a city's economy and store its workers and trade, as opening its screen does."""
    economy = Economy(city)
    _store_workers(economy)
    city.trade = economy.figures.new_trade
    city.shields = shields_in_store(city)
    return economy


def _store_workers(economy: Economy) -> None:
    economy.city.workers.bits = economy.figures.new_workers
    economy.city.specialists = economy.figures.new_specialists


def _starve(turn: Turn, city: City) -> None:
    if city.food >= 0:
        return
    city.food = 0
    for unit in turn.human.units.having("type", UnitId.SETTLERS):
        if unit.home == city.slot:
            turn.emit("starves", city, unit.title)
            remove_unit(turn.simulation, unit)
            return
    city.size -= 1
    turn.emit("starves", city, amount=city.size)
    if city.size == 0:
        turn.emit("destroyed", city)
        raze(turn.simulation, city, turn.human)


def _grow(turn: Turn, city: City) -> None:
    if city.food < 10 * (city.size + 1):
        return
    city.food = 0
    if Building.GRANARY in city.buildings:
        city.food = 5 * (city.size + 2)
    if CityContext(city).needs_aqueduct:
        turn.emit("needs_aqueduct", city)
    else:
        city.size += 1
        turn.emit("grows", city, amount=city.size)


def _harvest_and_build(turn: Turn, economy: Economy) -> bool:
    """Add the food and shields, and finish production. Return whether the city screen opens."""
    city, figures = economy.city, economy.figures
    active = [index for index in city.workers if not economy.plots[index].obstacle]
    opens_screen = len(active) > city.size + 1
    _store_workers(economy)
    city.add("food", figures.food_surplus)
    city.add("shields", figures.shields_added)
    if city.food < 0:
        turn.emit("food_runs_out", city, amount=-figures.food_surplus)

    is_due = city.shields >= figures.cost
    is_stuck = is_due and is_built_already(city)
    if is_due and _finish_product(turn, city):
        opens_screen = True
    if city.in_use and city.auto_build and (city.shields == 0 or is_stuck):
        turn.emit("auto_builds", city)
        return False
    return opens_screen


def _disband(turn: Turn, city: City, shields: int) -> None:
    context = CityContext(city)
    while context.support > shields and context.units:
        farthest = max(context.units, key=lambda unit: city.position.distance(unit.position))
        turn.emit("disbands", city, f"{farthest.title} at {farthest.position}")
        remove_unit(turn.simulation, farthest)
        context = CityContext(city)


def _update_disorder(turn: Turn, city: City, mood: Stage, trade: Trade) -> None:
    human = turn.human
    if mood.unhappy <= mood.happy:
        if city.disorder:
            turn.emit("calms", city)
        city.disorder = False
        if human.government != Government.ANARCHY:
            human.add("treasury", trade.tax)
    elif not city.disorder:
        city.disorder = True
        turn.emit("riots", city)
    else:
        turn.emit("still_riots", city)
        if human.government == Government.DEMOCRACY:
            human.government = Government.ANARCHY
            human.diplomacy[tables.BARBARIANS].alliance = True
            turn.emit("democracy_falls", city)


def _celebrate(turn: Turn, economy: Economy, mood: Stage) -> None:
    city = economy.city
    context = CityContext(city)
    if not is_celebrating(context, mood):
        city.celebrating = city.celebrating and city.disorder
        return
    if not city.celebrating:
        city.celebrating = True
        turn.emit("celebrates", city)
        return
    # A citizen who has just left as Settlers no longer eats here.
    surplus = economy.figures.food_surplus + 2 * (economy.context.size - city.size)
    if context.is_representative and surplus > 0 and not context.needs_aqueduct:
        city.size += 1
        turn.emit("grows", city, amount=city.size)


def _research(turn: Turn, city: City, trade: Trade, opens_screen: bool) -> None:
    human = turn.human
    if research.must_start_over(human):
        if human.bulbs > 0:
            turn.emit("bulbs_lost", amount=human.bulbs)
        human.bulbs = 0
        research.pick_advance(turn)
    human.add("bulbs", bulbs_from(CityContext(city), trade.science))
    if not opens_screen and human.bulbs >= research.bulbs_needed(turn.save, turn.surcharge):
        human.bulbs = 0
        research.discover(turn)


def _pay_upkeep(turn: Turn, city: City) -> None:
    human = turn.human
    for building, upkeep in upkeep_by_building(CityContext(city)).items():
        human.add("treasury", -upkeep)
        if human.treasury < 0:
            city.buildings.discard(building)
            human.treasury = 10 * PRICES[building].cost
            turn.emit("sells", city, building.title, human.treasury)


def _finish_product(turn: Turn, city: City) -> bool:
    """Spend a full shield box. Return whether the game then opens the city screen."""
    product = product_of(city)
    if isinstance(product, UnitId):
        return _finish_unit(turn, city, product)
    if is_built_already(city):
        turn.emit("stuck", city, product.title)
        return False
    city.shields = 0
    turn.emit("builds", city, product.title)
    if isinstance(product, Wonder):
        _finish_wonder(turn, city, product)
    else:
        _finish_building(turn, city, product)
    return True


def _finish_unit(turn: Turn, city: City, unit_type: UnitId) -> bool:
    name = product_name(city)
    is_settlers = unit_type == UnitId.SETTLERS
    if is_settlers and city.size == 1 and turn.save.game.difficulty == Difficulty.CHIEFTAIN:
        turn.emit("waits", city, name)
        return False
    city.shields = 0
    unit = create_and_look(turn.simulation, turn.human, unit_type, city.tile)
    if unit is None:
        turn.emit("no_unit_slot", city, name)
        return False
    unit.veteran = Building.BARRACKS in city.buildings
    turn.emit("builds", city, name)
    if is_settlers:
        _send_out_citizen(turn, city, name)
    return unit_type in _UNITS_THAT_OPEN_THE_SCREEN


def _send_out_citizen(turn: Turn, city: City, settlers_name: str) -> None:
    if city.size == 1 and turn.human.city_count <= 1:
        return
    city.size -= 1
    if city.size == 0:
        turn.emit("destroyed", city, settlers_name)
        raze(turn.simulation, city, turn.human)
        # The new Settlers were removed with their home city, so the game creates them again.
        create_and_look(turn.simulation, turn.human, UnitId.SETTLERS, city.tile)


def _finish_building(turn: Turn, city: City, building: Building) -> None:
    if building == Building.PALACE:
        for capital in turn.human.capitals:
            capital.buildings.discard(Building.PALACE)
    if building < Building.SS_STRUCTURAL:
        city.buildings.add(building)


def _finish_wonder(turn: Turn, city: City, wonder: Wonder) -> None:
    turn.save.wonders[wonder] = city.slot
    if wonder == Wonder.DARWINS_VOYAGE:
        discover(turn)
        discover(turn)
