"""The Civilization Score and its parts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from civtools.common.errors import damage_errors
from civtools.common.wording import pluralize
from civtools.model.calendar import year_text
from civtools.output.result import Result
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
    """One part of the score, and the reason for its points."""

    part: str
    points: int
    reason: str


@dataclass(frozen=True)
class Score(Result):
    """The player's Civilization Score, and their `rating` in percent."""

    total: int
    rating: int
    parts: ScoreParts
    rows: list[ScoreRow]
    is_game_over: bool

    @property
    def notes(self) -> list[str]:
        """The score as a sentence, and a second sentence if the game is over."""
        notes = [f"The Civilization Score is {self.total:,}, for a rating of {self.rating}%."]
        if self.is_game_over:
            notes.append("The game is over, so it no longer shows a score.")
        return notes

    def to_json(self) -> dict[str, Any]:
        """Return the score and its notes as JSON data."""
        score = {"total": self.total, "rating": self.rating, "parts": self.parts._asdict()}
        return {"score": score, "notes": self.notes}


def score_of(save: Save) -> Score:
    """Return the player's score, with the reason for each part."""
    with damage_errors():
        parts = score_parts(save)
    percent = rating(parts.total, save.game.difficulty)
    return Score(parts.total, percent, parts, _rows(save, parts), has_ended(save))


def _rows(save: Save, parts: ScoreParts) -> list[ScoreRow]:
    game, human = save.game, save.human
    citizens = pluralize(sum(city.size for city in human.cities), "citizen")
    wonders = pluralize(len(wonders_held(human)), "wonder")
    polluted = pluralize(game.polluted_tiles, "polluted tile")
    moods = "2 if happy, 1 if content (at 40% luxuries)"
    return [
        ScoreRow("Citizens", parts.citizens, f"{citizens}: {moods}"),
        ScoreRow("Wonders", parts.wonders, f"{wonders}, 20 each"),
        ScoreRow("Spaceship", parts.spaceship, _spaceship_reason(save)),
        ScoreRow("Pollution", parts.pollution, f"{polluted}, -10 each"),
        ScoreRow("Peace", parts.peace, "3 per turn of world peace since 1 AD, up to 100"),
        ScoreRow("Future Tech", parts.future_tech, f"{game.future_techs} discovered, 5 each"),
    ]


def _spaceship_reason(save: Save) -> str:
    human = save.human
    if human not in civs_in_flight(save):
        return "not launched"
    landing = year_text(human.spaceship_arrival)
    return f"worth {spaceship_points(human):,}, but only when it lands in {landing}"
