"""`replay`: a city's capture, and the civil war that it can set off."""

from civtools.analysis.replay.outcomes import Outcomes, list_outcomes
from civtools.analysis.replay.replay import Each, Replay, replay_captures
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Named
from civtools.rules.play import Account


def replay(
    save: SaveLike,
    city: Each[Named],
    by: Each[Named] = "human",
    *,
    unit: Each[int | None] = None,
    seed: Each[int] = 0,
    steal: Each[int | str | None] = None,
    tribe: Each[int | str | None] = None,
    rules: Account = "game",
) -> Replay:
    """Let the civ `by` take a city, exactly as the game does, on a copy of the save.

    With a list of cities, they fall in that order within one turn. Each other argument but `rules`
    then holds for all of them, or is a list too. `tribe` decides the coin for the rebels' tribe.
    """
    with opened(save) as own:
        played = replay_captures(
            own, city, by, unit=unit, seed=seed, steal=steal, tribe=tribe, rules=rules
        )
    for capture in played.captures:
        capture.after.mark_as_result(own)
    return played


def outcomes(
    save: SaveLike,
    city: Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    steal: int | str | None = None,
    rules: Account = "game",
) -> Outcomes:
    """List the results that a capture can have, likeliest first, each with a seed that gives it."""
    with opened(save) as own:
        return list_outcomes(own, city, by, unit=unit, steal=steal, rules=rules)
