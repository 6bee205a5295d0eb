"""The smallest changes that end a city's disorder. Each is tried on a copy of the save."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from civtools.analysis.city.entertainers import fewest_entertainers, store_staff
from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.model import tables
from civtools.model.ids import Building, Domain, UnitId
from civtools.model.prices import PRICES
from civtools.model.save import City
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.setting import Setting
from civtools.rules.play import Play
from civtools.rules.units import create_unit

_COMFORTS = (
    Building.TEMPLE,
    Building.MARKETPLACE,
    Building.COLOSSEUM,
    Building.BANK,
    Building.CATHEDRAL,
)
# A remedy makes one change to a city, and says what it did. None if there is no more to do.
Remedy = Callable[[City, int], str | None]


def find_cures(city: City) -> list[str]:
    """Name the least amount of each remedy that is enough by itself."""
    remedies: list[Remedy] = [_add_guard, _call_home]
    remedies += [partial(_build, building) for building in _COMFORTS]
    cures = [_least_of(_add_luxury, city), _entertainers_needed(city)]
    cures += [_least_of(remedy, city) for remedy in remedies]
    return [cure for cure in cures if cure]


def _least_of(remedy: Remedy, original: City) -> str | None:
    city = original.save.copy().cities[original.slot]
    with suppress(CivError):
        for amount in range(1, max(city.size, 10) + 1):
            description = remedy(city, amount)
            if description is None:
                break
            if not Economy(city).figures.disorder:
                return description
    return None


def _add_luxury(city: City, amount: int) -> str | None:
    civ = city.save.civs[city.owner]
    # Science gives way first, as it does in `patch`.
    if civ.science_rate > 0:
        civ.science_rate -= 1
    elif civ.tax_rate > 0:
        civ.tax_rate -= 1
    else:
        return None
    return f"raise luxuries to {10 * civ.luxury_rate}%"


def _entertainers_needed(original: City) -> str | None:
    found = fewest_entertainers(original)
    if found is None:
        return None
    count, staff = found
    city = original.save.copy().cities[original.slot]
    store_staff(city, staff)
    surplus = Economy(city).figures.food_surplus
    description = f"make {counted(count, 'more entertainer')}"
    if surplus < 0:
        description += f", which leaves it {-surplus} food short"
    return description


def _add_guard(city: City, amount: int) -> str | None:
    guard = create_unit(Play(city.save), city.save.civs[city.owner], UnitId.MILITIA, city.tile)
    if guard is None:
        return None
    guard.home = tables.NONE
    return f"station {counted(amount, 'more unit')} with an attack in it"


def _call_home(city: City, amount: int) -> str | None:
    setting = Setting(city)
    away = [unit for unit in setting.away if not unit.moves_on(Domain.AIR)]
    if not (away and setting.is_representative):
        return None
    away[0].position = city.position
    return f"bring {amount} of its units home"


def _build(building: Building, city: City, amount: int) -> str | None:
    needs = PRICES[building].requires
    if building in city.buildings or (needs and not city.save.civs[city.owner].knows(needs)):
        return None
    if building is Building.BANK and Building.MARKETPLACE not in city.buildings:
        return None
    city.buildings.add(building)
    return f"build a {building.title}"
