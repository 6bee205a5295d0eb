"""What a city is building, and the price of buying it."""

from civtools.common.errors import OutOfRangeError
from civtools.model.ids import Building, UnitId, Wonder
from civtools.model.prices import PRICES, WONDER_COSTS
from civtools.model.save import City
from civtools.rules.arithmetic import clamp

MOST_SHIELDS = 999


def product_of(city: City) -> UnitId | Building | Wonder:
    """Return what a city is building.

    The stored number counts up from 0 for units, and down from -1 for buildings and then wonders.
    """
    number = city.production
    if number >= 0:
        return UnitId(city.save.unit_types[number].slot)
    if -number in PRICES:
        return Building(-number)
    wonder = -number - len(PRICES)
    if wonder not in WONDER_COSTS:
        raise OutOfRangeError(f"{city.title} is building an unknown item ({number})")
    return Wonder(wonder)


def product_name(city: City) -> str:
    """Return the name of what a city is building."""
    product = product_of(city)
    if isinstance(product, UnitId):
        return city.save.unit_types.title_of(product)
    return product.title


def rows_of_shields(city: City) -> int:
    """Return the cost of what a city is building, in rows of its shield box."""
    product = product_of(city)
    if isinstance(product, UnitId):
        return city.save.unit_types[product].cost
    if isinstance(product, Building):
        return PRICES[product].cost
    return WONDER_COSTS[product].cost


def shields_in_store(city: City) -> int:
    """Return a city's stored shields. The game treats an out-of-range number as 0."""
    if 0 <= city.shields <= MOST_SHIELDS:
        return city.shields
    return 0


def is_built_already(city: City) -> bool:
    """Return whether a city is building something that it has, or a wonder that already exists."""
    product = product_of(city)
    if isinstance(product, Building):
        return product in city.buildings
    return isinstance(product, Wonder) and city.save.wonders[product] != -1


def price_to_buy(city: City, cost: int) -> int | None:
    """Return the gold that fills a city's shield box, or None if the game refuses the purchase."""
    product = product_of(city)
    shields = shields_in_store(city)
    left = clamp(cost - shields, 0, MOST_SHIELDS)
    if isinstance(product, UnitId):
        if city.disorder:
            return None
        price = left * left // 20 + 2 * left
    elif isinstance(product, Wonder) or product >= Building.SS_STRUCTURAL:
        price = 4 * left
    else:
        price = 2 * left
    if shields == 0:
        return 2 * price
    return price
