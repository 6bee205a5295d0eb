"""Ending a city's disorder with the fewest new entertainers."""

from collections.abc import Iterator, Sequence

from civtools.model.ids import Specialist
from civtools.model.prices import CENTRE
from civtools.model.save import City
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.workers import SEATS, Staff


def fewest_entertainers(city: City) -> tuple[int, Staff] | None:
    """Return how many more entertainers end a city's disorder, and the resulting jobs."""
    trial = city.save.copy().cities[city.slot]
    economy = Economy(city)
    for count in range(city.size + 1):
        for staff in _ways_to_add(count, economy):
            store_staff(trial, staff)
            if not Economy(trial).figures.disorder:
                return count, staff
    return None


def _ways_to_add(count: int, economy: Economy) -> Iterator[Staff]:
    """Yield the ways to add `count` entertainers, starting with those that work the most tiles."""
    staff = economy.staff
    others = [index for index, seat in enumerate(staff.seats) if seat != Specialist.ENTERTAINER]
    poorest_first = workers_by_yield(economy)
    # Trade pays for luxuries, so keeping the tiles with trade may need fewer entertainers.
    least_trade_first = sorted(poorest_first, key=lambda index: economy.plots[index].yields.trade)
    for retrained in range(min(count, len(others)), -1, -1):
        seats = list(staff.seats)
        for index in others[:retrained]:
            seats[index] = Specialist.ENTERTAINER
        from_tiles = count - retrained
        if from_tiles <= len(poorest_first):
            for order in (poorest_first, least_trade_first):
                yield called_off_tiles(staff._replace(seats=seats), order[:from_tiles])


def workers_by_yield(economy: Economy) -> list[int]:
    """Return the worked tiles except the city's own, from the lowest yield to the highest."""
    tiles = economy.staff.worked - {CENTRE}
    return sorted(tiles, key=lambda index: (sum(economy.plots[index].yields), index))


def called_off_tiles(staff: Staff, tiles: Sequence[int]) -> Staff:
    """Return the jobs after the workers of some tiles become entertainers."""
    seats = staff.seats + [Specialist.ENTERTAINER] * len(tiles)
    return staff._replace(
        worked=staff.worked - set(tiles),
        specialists=staff.specialists + len(tiles),
        seats=seats[:SEATS],
    )


def store_staff(city: City, staff: Staff) -> None:
    """Write the citizens' jobs into a city's record."""
    city.workers.bits = staff.workers_field
    city.specialists = staff.specialists_field
