"""A new game that starts after 3980 BC."""

from itertools import count

from civtools.common.errors import CivError
from civtools.model.calendar import last_year, turn_of, year_of, year_text
from civtools.save import Save


def start_in_year(save: Save, year: int) -> list[str]:
    """Set the year and its turn, and return what the game's maker should know."""
    game = save.game
    end = last_year(game.difficulty)
    if not year_of(1) <= year < end:
        first, last = year_text(year_of(1)), year_text(end - 1)
        cause = f"at this difficulty a game starts from {first} to {last}, not in {year_text(year)}"
        raise CivError(cause, "bad-value")
    turn = turn_of(year)
    if turn is None:
        later = next(turn for turn in count() if year_of(turn) > year)
        choices = f"{year_text(year_of(later - 1))} or {year_text(year_of(later))}"
        raise CivError(f"no turn falls in {year_text(year)}: take {choices}", "bad-value")
    game.turn = turn
    game.year = year
    if turn >= 30 * (5 - game.difficulty):
        return [f"Barbarians raid in {year_text(year)}, and no civ has a defender yet."]
    return []
