"""Whether a city's citizens add up, and its name is its own."""

from collections.abc import Iterator

from civformats.history import Kind
from civtools.common.wording import counted
from civtools.jobs.check.findings import Finding
from civtools.model.prices import CENTRE
from civtools.model.save import City, Save


def verify_names(save: Save) -> Iterator[Finding]:
    bearers: dict[int, City] = {}
    for city in save.cities:
        if (first := bearers.setdefault(city.name_id, city)) is not city:
            message = f"The cities at {first.position} and {city.position} are both {city.title}"
            yield Finding("city-name", ("cities", city.slot, "name_id"), message)


def verify_citizens(save: Save) -> Iterator[Finding]:
    # The game places the workers of a city that is new, or newly taken, on its next turn.
    for city in (city for city in save.cities if city.size > 0 and city.workers.bits):
        address, idle = ("cities", city.slot, "workers"), city.specialist_count
        citizens = len(city.workers) - 1 + idle
        if idle > city.size and not _fell_this_turn(city):
            message = f"{city.title} has size {city.size}, and {counted(idle, 'specialist')}"
            yield Finding("city-specialists", address, message)
        elif CENTRE not in city.workers:
            yield Finding("city-workers", address, f"{city.title} does not work its own tile")
        elif citizens != city.size and not _fell_this_turn(city):
            message = f"{city.title} has size {city.size}, and {citizens} workers and specialists"
            yield Finding("city-workers", address, message)


def _fell_this_turn(city: City) -> bool:
    return any(
        entry.kind is Kind.CITY_CAPTURED
        and entry.turn == city.save.game.turn
        and entry.fields().name_id == city.name_id
        for entry in city.save.history
    )
