"""The smallest changes that end a city's disorder. Each is tried on a copy of the save."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Building, Domain, Specialist, UnitId
from civtools.model.prices import CENTRE, PRICES
from civtools.model.save import City
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.workers import MAX_ACTIVE_SPECIALISTS, Assignment
from civtools.rules.simulation import Simulation
from civtools.rules.units import create_unit

_HAPPINESS_BUILDINGS = (
    Building.TEMPLE,
    Building.MARKETPLACE,
    Building.COLOSSEUM,
    Building.BANK,
    Building.CATHEDRAL,
)


class Cure(NamedTuple):
    """A change that ends a city's disorder.

    `edits` are the edits for `patch`. They are empty for entertainers, which `calm` adds.
    """

    text: str
    edits: list[str]


# A remedy makes one more change to a city. It returns the text for all its changes so far and the
# edit for this one, or None if no further change is possible.
Remedy = Callable[[City, int], Cure | None]


def faces_disorder(city: City) -> bool:
    """Return whether a city is unhappy at its present size, or at the size that it reaches next."""
    economy = Economy(city)
    return economy.figures.disorder or grows_into_disorder(economy)


def grows_into_disorder(economy: Economy) -> bool:
    """Return whether the player's city grows next turn, and is then unhappy."""
    city = economy.city
    if economy.figures.turns_to_grow != 1 or not economy.context.is_human:
        return False
    grown = city.save.copy().cities[city.slot]
    grown.size = min(city.size + 1, tables.LARGEST_SIZE)
    return Economy(grown).figures.disorder


def find_cures(city: City) -> list[Cure]:
    """Return the smallest amount of each remedy that is enough by itself."""
    remedies: list[Remedy] = [_add_martial_law, _call_home]
    remedies += [partial(_build, building) for building in _HAPPINESS_BUILDINGS]
    cures = [_smallest_amount(_add_luxury, city), entertainer_cure(city)]
    cures += [_smallest_amount(remedy, city) for remedy in remedies]
    return [cure for cure in cures if cure]


def _smallest_amount(remedy: Remedy, original: City) -> Cure | None:
    city = original.save.copy().cities[original.slot]
    edits = []
    with suppress(CivError):
        for amount in range(1, max(city.size, 10) + 1):
            change = remedy(city, amount)
            if change is None:
                break
            edits += change.edits
            if not faces_disorder(city):
                return Cure(change.text, edits)
    return None


def _add_luxury(city: City, amount: int) -> Cure | None:
    civ = city.save.civs[city.owner]
    # Science is lowered first, as it does in `patch`.
    if civ.science_rate > 0:
        civ.science_rate -= 1
    elif civ.tax_rate > 0:
        civ.tax_rate -= 1
    else:
        return None
    edit = f"civs.{civ.slot}.luxury_rate={civ.luxury_rate}"
    return Cure(f"raise luxuries to {10 * civ.luxury_rate}%", [edit])


def entertainer_cure(original: City) -> Cure | None:
    """Return the cure that adds entertainers, or None if no number of them is enough.

    An AI city has no such cure, because the AI reassigns its citizens during disorder.
    """
    if original.owner != original.save.game.human:
        return None
    found = fewest_entertainers(original)
    if found is None:
        return None
    count, assignment = found
    city = original.save.copy().cities[original.slot]
    store_assignment(city, assignment)
    surplus = Economy(city).figures.food_surplus
    description = f"add {pluralize(count, 'entertainer')}"
    if surplus < 0:
        description += f" (leaves a food deficit of {-surplus})"
    return Cure(description, [])


def _add_martial_law(city: City, amount: int) -> Cure | None:
    guard = create_unit(
        Simulation(city.save), city.save.civs[city.owner], UnitId.MILITIA, city.tile
    )
    if guard is None:
        return None
    guard.home = tables.NONE
    edit = f"civs.{city.owner}.units.new={int(UnitId.MILITIA)}@{city.position}"
    return Cure(f"add {pluralize(amount, 'military unit')} (martial law)", [edit])


def _call_home(city: City, amount: int) -> Cure | None:
    context = CityContext(city)
    away = [unit for unit in context.away if not unit.moves_on(Domain.AIR)]
    if not (away and context.is_representative):
        return None
    away[0].position = city.position
    edit = f"civs.{city.owner}.units.{away[0].slot}.position={city.position}"
    return Cure(f"bring {pluralize(amount, 'unit')} home", [edit])


def _build(building: Building, city: City, amount: int) -> Cure | None:
    needs = PRICES[building].requires
    if building in city.buildings or (needs and not city.save.civs[city.owner].knows(needs)):
        return None
    if building is Building.BANK and Building.MARKETPLACE not in city.buildings:
        return None
    city.buildings.add(building)
    return Cure(
        f"build a {building.title}", [f"cities.{city.slot}.buildings.{building.title}=true"]
    )


def fewest_entertainers(city: City) -> tuple[int, Assignment] | None:
    """Return how many more entertainers end a city's disorder, and the resulting jobs."""
    trial = city.save.copy().cities[city.slot]
    economy = Economy(city)
    for count in range(city.size + 1):
        for assignment in _ways_to_add(count, economy):
            store_assignment(trial, assignment)
            if not faces_disorder(trial):
                return count, assignment
    return None


def _ways_to_add(count: int, economy: Economy) -> Iterator[Assignment]:
    """Yield the ways to add `count` entertainers, starting with those that work the most tiles."""
    assignment = economy.assignment
    others = [
        index
        for index, seat in enumerate(assignment.specialist_types)
        if seat != Specialist.ENTERTAINER
    ]
    poorest_first = workers_by_yield(economy)
    # Trade pays for luxuries, so keeping the tiles with trade may need fewer entertainers.
    least_trade_first = sorted(poorest_first, key=lambda index: economy.plots[index].yields.trade)
    for retrained in range(min(count, len(others)), -1, -1):
        specialist_types = list(assignment.specialist_types)
        for index in others[:retrained]:
            specialist_types[index] = Specialist.ENTERTAINER
        from_tiles = count - retrained
        if from_tiles <= len(poorest_first):
            for order in (poorest_first, least_trade_first):
                yield make_entertainers(
                    assignment._replace(specialist_types=specialist_types), order[:from_tiles]
                )


def workers_by_yield(economy: Economy) -> list[int]:
    """Return the worked tiles except the city's own, from the lowest yield to the highest."""
    tiles = economy.assignment.worked - {CENTRE}
    return sorted(tiles, key=lambda index: (sum(economy.plots[index].yields), index))


def make_entertainers(assignment: Assignment, tiles: Sequence[int]) -> Assignment:
    """Return the jobs after the workers of some tiles become entertainers."""
    specialist_types = assignment.specialist_types + [Specialist.ENTERTAINER] * len(tiles)
    return assignment._replace(
        worked=assignment.worked - set(tiles),
        specialists=assignment.specialists + len(tiles),
        specialist_types=specialist_types[:MAX_ACTIVE_SPECIALISTS],
    )


def store_assignment(city: City, assignment: Assignment) -> None:
    """Write the citizens' jobs into a city's record."""
    city.workers.bits = assignment.workers_field
    city.specialists = assignment.specialists_field
