"""Whether a city's citizens add up, and its name is its own."""

from collections.abc import Iterator

from civformats.history import Kind
from civtools.common.wording import pluralize
from civtools.model.prices import CENTRE
from civtools.model.save import City, SaveData
from civtools.validation.finding import Finding

# Celebration, Settlers, an attack or a disaster change a city's size after its workers are placed.
_USUAL_SIZE_CHANGE = 2
_IMPOSSIBLE_SPECIALISTS = 32


def verify_names(save: SaveData) -> Iterator[Finding]:
    """Find cities that share one name."""
    bearers: dict[int, City] = {}
    for city in save.cities:
        if (first := bearers.setdefault(city.name_id, city)) is not city:
            message = f"The cities at {first.position} and {city.position} are both {city.title}"
            yield Finding("city-name", ("cities", city.slot, "name_id"), message)


def verify_citizens(save: SaveData) -> Iterator[Finding]:
    """Find cities whose workers and specialists do not add up to their size."""
    for city in save.cities:
        # With no workers at all, the game places them in the city's next turn.
        if city.size > 0 and city.workers.bits and (finding := _miscounted_citizens(city)):
            yield finding


def _miscounted_citizens(city: City) -> Finding | None:
    address = ("cities", city.slot, "workers")
    specialists = city.specialist_count
    works_own_tile = CENTRE in city.workers
    citizens = len(city.workers) - 1 + specialists
    surplus = citizens - city.size
    is_by_game = surplus == 0 or (abs(surplus) <= _USUAL_SIZE_CHANGE and works_own_tile)
    if works_own_tile and surplus == 0:
        return None
    if works_own_tile and specialists < _IMPOSSIBLE_SPECIALISTS and _fell_this_turn(city):
        return None
    if specialists > city.size:
        message = f"{city.title} has size {city.size}, and {pluralize(specialists, 'specialist')}"
        finding = Finding("city-specialists", address, message)
        if specialists >= _IMPOSSIBLE_SPECIALISTS:
            finding = finding._replace(grade="error")
    elif not works_own_tile:
        finding = Finding("city-workers", address, f"{city.title} does not work its own tile")
    else:
        message = f"{city.title} has size {city.size}, and {citizens} workers and specialists"
        finding = Finding("city-workers", address, message)
    return finding.by_game_if(is_by_game)


def _fell_this_turn(city: City) -> bool:
    return any(
        entry.kind is Kind.CITY_CAPTURED
        and entry.turn == city.save.game.turn
        and entry.fields().name_id == city.name_id
        for entry in city.save.history
    )
