"""A city finishes what it is building."""

from civtools.model.ids import Building, Difficulty, UnitId, Wonder
from civtools.model.save import City
from civtools.rules.cities import raze
from civtools.rules.economy.production import is_built_already, product_name, product_of
from civtools.rules.sight import create_and_look
from civtools.rules.turn.research import discover
from civtools.rules.turn.turn import Turn

_UNITS_THAT_OPEN_THE_SCREEN = (UnitId.SETTLERS, UnitId.DIPLOMAT, UnitId.CARAVAN)


def finish_product(turn: Turn, city: City) -> bool:
    """Spend a full shield box. Return whether the game then opens the city's screen."""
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
        # The first Settlers have gone with their home.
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
