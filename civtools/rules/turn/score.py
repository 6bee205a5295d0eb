"""The Civilization Score, which is unrelated to the `score` field of a save."""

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
        """The sum of the parts, which is never below 0."""
        return max(sum(self), 0)


def score_parts(saved: SaveData) -> ScoreParts:
    """Return the player's score as the game shows it right after loading."""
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
    """Return the Civilization Rating, in percent."""
    return divide(total * (difficulty + 1), 50)


def spaceship_points(human: Civ) -> int:
    """Return what the player's spaceship scores in the year that it lands."""
    return max(divide(human.spaceship_population * human.save.game.spaceship_success_human, 2), 0)


def wonders_held(civ: Civ) -> list[int]:
    """Return the wonders in a civ's cities, including obsolete ones."""
    slots = {city.slot for city in civ.cities}
    return [wonder for wonder in tables.WONDERS if civ.save.wonders[wonder] in slots]


def _citizen_points(human: Civ) -> int:
    """Return the points for citizens, whose mood is always computed with 40% luxuries."""
    human.tax_rate = _TENTHS_BESIDE_LUXURIES - human.science_rate
    points = 0
    for city in human.cities:
        figures = store_figures(city).figures
        points += city.size + figures.happy - figures.unhappy
    return points
