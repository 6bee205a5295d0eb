"""Phrases that the replay and the forecast share."""

from collections.abc import Sequence

from civtools.common.wording import listed
from civtools.rules.events import Condition, Duel


def verdict_on(conditions: Sequence[Condition]) -> str:
    """Say in one sentence what allows a civil war, or else what stands in its way."""
    obstacles = [condition for condition in conditions if not condition.met]
    if obstacles:
        return f"There is no civil war, because {listed(obstacles)}."
    return f"A civil war breaks out, because {listed(conditions)}."


def chance_of_winning(duels: Sequence[Duel]) -> str:
    """Say how a unit fares against a city's best defender, in words that follow its name."""
    first = duels[0]
    if len(duels) == 1:
        return f"wins {first.chance:.0%} of its fights with the defending {first.defender.name}"
    return (
        f"wins {first.chance:.0%} of its fights with {first.defender.name}, "
        f"the first of {len(duels)} defenders"
    )
