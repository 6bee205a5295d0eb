"""Assigning a city's citizens to tiles, and turning them into entertainers."""

from civtools.analysis.city.cures import (
    faces_disorder,
    fewest_entertainers,
    make_entertainers,
    store_assignment,
    workers_by_yield,
)
from civtools.common.errors import CivError, damage_errors
from civtools.common.wording import join_and, pluralize
from civtools.model.geometry import Position
from civtools.model.prices import CENTRE
from civtools.model.save import City
from civtools.rules.economy.economy import Economy

_OBSTACLES = {
    "unexplored": "it is unexplored",
    "foreign unit": "a foreign unit is on it",
    "other city": "another city is using it",
}


def calm(cities: list[City]) -> list[str]:
    """End the disorder in some cities with entertainers. Return remarks."""
    with damage_errors():
        troubled = [city for city in cities if city.disorder or faces_disorder(city)]
        remarks = {city: _calm_city(city) for city in troubled}
    if not troubled:
        return ["There is no disorder to end."]
    successes = [remark for remark in remarks.values() if remark]
    failures = [city.title for city in troubled if remarks[city] is None]
    if not failures:
        return successes
    reason = "the AI assigns its own citizens"
    if troubled[0].owner == troubled[0].save.game.human:
        reason = "no number of entertainers is enough"
    if not successes:
        raise CivError(f"cannot end the disorder in {join_and(failures)}: {reason}")
    return [*successes, f"Could not end the disorder in {join_and(failures)}: {reason}."]


def _calm_city(city: City) -> str | None:
    """End one city's disorder and return a remark, or return None if that is impossible."""
    was_in_disorder = city.disorder
    city.disorder = False
    found = fewest_entertainers(city)
    if found is None:
        city.disorder = was_in_disorder
        return None
    count, assignment = found
    if not count:
        return f"Ended the disorder in {city.title}. It needed no more entertainers."
    store_assignment(city, assignment)
    remark = f"Ended the disorder in {city.title} with {pluralize(count, 'more entertainer')}."
    return " ".join([remark, *_food_warnings(city)])


def _food_warnings(city: City) -> list[str]:
    surplus = Economy(city).figures.food_surplus
    if surplus >= 0:
        return []
    return [f"{city.title} now has a food deficit of {-surplus} per turn."]


def set_worked(city: City, place: Position, is_worked: bool) -> list[str]:
    """Put a citizen on a tile, or take one off. Return remarks."""
    with damage_errors():
        economy = Economy(city)
    index = _index_of_tile(economy, place)
    if (index in economy.assignment.worked) == is_worked:
        state = "already works" if is_worked else "does not work"
        return [f"{city.title} {state} tile {place}."]
    if index == CENTRE:
        raise CivError(f"tile {place} is {city.title} itself, which is always worked")
    if is_worked:
        remark = _put_on_tile(economy, index)
    else:
        store_assignment(city, make_entertainers(economy.assignment, [index]))
        remark = f"The citizen on {place} is now an entertainer"
    if not economy.context.is_human:
        return [f"{remark}.", f"The AI will reassign the citizens of {city.title}."]
    remarks = [f"{remark}.", *_food_warnings(city)]
    if Economy(city).figures.disorder and not economy.figures.disorder:
        remarks.append(f"{city.title} will go into civil disorder.")
    return remarks


def _index_of_tile(economy: Economy, place: Position) -> int:
    for index, plot in enumerate(economy.plots):
        if plot.position == place:
            return index
    city = economy.city
    raise CivError(
        f"{place} is not one of the 21 tiles of {city.title}, which is at {city.position}"
    )


def _put_on_tile(economy: Economy, index: int) -> str:
    """Move the last specialist to a tile, or else the worker of the poorest tile."""
    city, assignment, plot = economy.city, economy.assignment, economy.plots[index]
    if plot.obstacle:
        raise CivError(f"{city.title} cannot work {plot.position}: {_OBSTACLES[plot.obstacle]}")
    remark = f"A specialist now works tile {plot.position}"
    if not assignment.specialists:
        poorest = workers_by_yield(economy)[0]
        assignment = make_entertainers(assignment, [poorest])
        remark = f"The citizen on {economy.plots[poorest].position} moved to {plot.position}"
    specialists = assignment.specialists - 1
    specialist_types = assignment.specialist_types[:specialists]
    worked = assignment.worked | {index}
    store_assignment(
        city,
        assignment._replace(
            worked=worked, specialists=specialists, specialist_types=specialist_types
        ),
    )
    return remark
