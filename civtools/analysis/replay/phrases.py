"""Phrases that the replay and the forecast share."""

from collections.abc import Sequence

from civtools.common.wording import join_and
from civtools.rules.events import CitiesHandedOver, Condition, Duel, Undefined


def verdict_on(conditions: Sequence[Condition]) -> str:
    """Say in one sentence what allows a civil war, or else what stands in its way."""
    obstacles = [condition for condition in conditions if not condition.met]
    if obstacles:
        return f"There is no civil war, because {join_and(obstacles)}."
    return f"The conditions for a civil war are met: {join_and(conditions)}."


def why_no_city(divided: CitiesHandedOver) -> str:
    """Explain why the rebels end up with none of the loyalists' cities."""
    if divided.cities:
        return f"their only one, {divided.cities[0]}, is the one that falls"
    if divided.population <= 0:
        return f"the split uses the loyalists' stored population, which is {divided.population}"
    return "none is far enough from the capital"


def describe_undefined(event: Undefined) -> str:
    """Describe a situation in which the replay does not do what the game does."""
    return f"{event.situation}. In the game, {event.in_game}. Here, {event.outcome}."


def chance_of_winning(duels: Sequence[Duel]) -> str:
    """Say how a unit fares against a city's best defender, in words that follow its name."""
    first = duels[0]
    if len(duels) == 1:
        return f"wins {first.chance:.0%} of its fights with the defending {first.defender.name}"
    return (
        f"wins {first.chance:.0%} of its fights with {first.defender.name}, "
        f"the first of {len(duels)} defenders"
    )
