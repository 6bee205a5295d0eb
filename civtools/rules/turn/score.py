"""The Civilization Score. It is not the `score` that a save holds."""

from typing import NamedTuple

from civtools.model import tables
from civtools.model.save import Civ, SaveData
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.turn.city_turn import store_figures
from civtools.rules.turn.turn import resume

_TENTHS_BESIDE_LUXURIES = 6


class ScoreParts(NamedTuple):
    """The points for each line of the game's score screen."""

    citizens: int
    wonders: int
    spaceship: int
    pollution: int
    peace: int
    future_tech: int

    @property
    def total(self) -> int:
        """Their sum, which is never below 0."""
        return max(sum(self), 0)


def score_parts(saved: SaveData) -> ScoreParts:
    """Work out the human's score as the game shows it right after loading."""
    human = resume(saved).human
    game = human.save.game
    spaceship = 0
    if human.spaceship_arrival == game.year:
        spaceship = spaceship_points(human)
    peace = 0
    if game.year > 0:
        peace = clamp(3 * game.peace_turns, 0, 100)
    return ScoreParts(
        citizens=_citizen_points(human),
        wonders=20 * len(wonders_held(human)),
        spaceship=spaceship,
        pollution=-10 * game.polluted_tiles,
        peace=peace,
        future_tech=5 * game.future_techs,
    )


def rating(total: int, difficulty: int) -> int:
    """Work out the Civilization Rating, in percent."""
    return divide(total * (difficulty + 1), 50)


def spaceship_points(human: Civ) -> int:
    """Work out what the human's spaceship scores in the year in which it lands."""
    return max(divide(human.spaceship_population * human.save.game.spaceship_success_human, 2), 0)


def wonders_held(civ: Civ) -> list[int]:
    """List the wonders in a civ's cities, obsolete or not."""
    slots = {city.slot for city in civ.cities}
    return [wonder for wonder in tables.WONDERS if civ.save.wonders[wonder] in slots]


def _citizen_points(human: Civ) -> int:
    """Count the citizens as they would feel with luxuries at 40%, whatever the rates are."""
    human.tax_rate = _TENTHS_BESIDE_LUXURIES - human.science_rate
    points = 0
    for city in human.cities:
        figures = store_figures(city).figures
        points += city.size + figures.happy - figures.unhappy
    return points
