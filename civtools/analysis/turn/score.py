"""The Civilization Score, by its parts."""

from typing import Any, NamedTuple

from civtools.common.errors import refusing_damage
from civtools.common.wording import pluralize
from civtools.model.calendar import year_text
from civtools.rules.endings import civs_in_flight, has_ended
from civtools.rules.turn.score import (
    ScoreParts,
    rating,
    score_parts,
    spaceship_points,
    wonders_held,
)
from civtools.save import Save


class ScoreRow(NamedTuple):
    """One part of the score, and what it is given for."""

    part: str
    points: int
    reason: str


class Score(NamedTuple):
    """The human's Civilization Score, and their `rating` in percent."""

    total: int
    rating: int
    parts: ScoreParts
    rows: list[ScoreRow]
    lines: list[str]

    def to_json(self) -> dict[str, Any]:
        """Give the score as JSON data, with the sentences as `notes`."""
        score = {"total": self.total, "rating": self.rating, "parts": self.parts._asdict()}
        return {"score": score, "notes": self.lines}


def score_of(save: Save) -> Score:
    """Work out the human's score, and say what each part is for."""
    with refusing_damage():
        parts = score_parts(save)
    percent = rating(parts.total, save.game.difficulty)
    lines = [f"The Civilization Score is {parts.total:,}, for a rating of {percent}%."]
    if has_ended(save):
        lines.append("The game is over, so it shows no score any more.")
    return Score(parts.total, percent, parts, _rows(save, parts), lines)


def _rows(save: Save, parts: ScoreParts) -> list[ScoreRow]:
    game, human = save.game, save.human
    citizens = pluralize(sum(city.size for city in human.cities), "citizen")
    return [
        ScoreRow("Citizens", parts.citizens, f"{citizens}: 2 if happy, 0 if not, at 40% luxuries"),
        ScoreRow(
            "Wonders", parts.wonders, f"{pluralize(len(wonders_held(human)), 'wonder')} at 20"
        ),
        ScoreRow("Spaceship", parts.spaceship, _spaceship_reason(save)),
        ScoreRow("Pollution", parts.pollution, f"{pluralize(game.polluted_tiles, 'tile')} at -10"),
        ScoreRow("Peace", parts.peace, "3 for each turn of world peace AD, up to 100"),
        ScoreRow("Future Tech", parts.future_tech, f"{game.future_techs} at 5"),
    ]


def _spaceship_reason(save: Save) -> str:
    human = save.human
    if human not in civs_in_flight(save):
        return "none is launched"
    landing = year_text(human.spaceship_arrival)
    return f"{spaceship_points(human):,}, but only in {landing}, the year of its landing"
