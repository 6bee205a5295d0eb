"""What a Caravan earns when it sets up a trade route from its home city."""

from civformats.layers import PICTURE_WIDTH
from civformats.sve import HEIGHT
from civtools.model import tables
from civtools.model.ids import Advance, Wonder
from civtools.model.save import City
from civtools.rules.arithmetic import divide, word
from civtools.rules.economy.production import product_of

# A route to one of the civ's own cities needs this distance, or else another continent.
_SHORTEST_DOMESTIC_ROUTE = 10


def can_trade(home: City, target: City) -> bool:
    """Return whether the game offers a route when a Caravan enters a city."""
    if target.owner != home.owner:
        return True
    if home.position.distance(target.position) >= _SHORTEST_DOMESTIC_ROUTE:
        return True
    is_overseas = home.tile.continent != target.tile.continent
    return is_overseas and not isinstance(product_of(target), Wonder)


def caravan_bonus(home: City, target: City) -> int:
    """Return the gold that a delivery earns. It earns as many bulbs too."""
    distance = home.position.distance(target.position)
    bonus = divide(word((distance + 10) * (home.trade + target.trade)), 24)
    if target.tile.continent == _home_continent(home):
        bonus = divide(bonus, 2)
    if target.owner == home.owner:
        bonus = divide(bonus, 2)
    for advance in (Advance.RAILROAD, Advance.FLIGHT):
        if home.save.civs[target.owner].knows(advance):
            bonus -= divide(bonus, 3)
    return bonus


def _home_continent(home: City) -> int:
    """Return what the game reads as the home's continent. It uses x for both coordinates."""
    return home.save.pixels[(HEIGHT + home.x) * PICTURE_WIDTH + home.x]


def routes_after(home: City, target: City) -> list[int]:
    """Return the home city's routes after a delivery, which replaces a less valuable one."""

    def value(slot: int) -> int:
        if slot == tables.NONE:
            return -1
        city = home.save.cities[slot]
        return city.trade if city.owner == home.owner else 2 * city.trade

    routes = list(home.routes)
    worst = min(routes, key=value)
    if target.slot not in routes and value(target.slot) > value(worst):
        routes[routes.index(worst)] = target.slot
    return routes
