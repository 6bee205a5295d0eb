"""Completing what a city is building."""

from civtools.common.errors import CivError, refusing_damage
from civtools.editing import cities, units
from civtools.model.ids import Building, UnitId, Wonder
from civtools.model.save import City
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.production import is_built_already, product_name, product_of


def finish_product(city: City) -> list[str]:
    """Give a city what it is building, for the shields that it has. Return what to say."""
    with refusing_damage():
        product = product_of(city)
    name = product_name(city)
    if is_built_already(city):
        raise CivError(f"{city.title} is building {name}, which has been built already")
    if isinstance(product, Building) and product >= Building.SS_STRUCTURAL:
        with refusing_damage():
            city.shields = max(city.shields, Economy(city).figures.cost)
        return [f"{city.title} has the shields for its {name}. The game fits it on next turn."]
    city.shields = 0
    if isinstance(product, UnitId):
        remarks = _finish_unit(city, product)
    elif isinstance(product, Wonder):
        remarks = _finish_wonder(city, product)
    else:
        remarks = _finish_building(city, product)
    return [f"{city.title} builds {name}.", *remarks]


def _finish_unit(city: City, unit_type: UnitId) -> list[str]:
    unit = units.add_unit(city.save.civs[city.owner], unit_type, city.tile)
    unit.veteran = Building.BARRACKS in city.buildings
    if unit_type != UnitId.SETTLERS:
        return []
    if city.size <= 1:
        return [f"{city.title} keeps its last citizen."]
    cities.resize_city(city, city.size - 1)
    return []


def _finish_building(city: City, building: Building) -> list[str]:
    cities.add_building(city, building)
    return cities.stop_building([city], city.production)


def _finish_wonder(city: City, wonder: Wonder) -> list[str]:
    if wonder == Wonder.GREAT_LIBRARY:
        cities.require_fit_for_library(city.owner)
    city.save.wonders[wonder] = city.slot
    remarks = cities.stop_building(city.save.cities, city.production)
    if wonder == Wonder.DARWINS_VOYAGE:
        remarks.append("Its two advances are not granted.")
    return remarks
