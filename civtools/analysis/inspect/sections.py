"""The facts of a game as a whole."""

from civtools.analysis.inspect.rows import GameRow
from civtools.model.calendar import year_text
from civtools.model.names import Names
from civtools.save import Save


def game_row(save: Save) -> GameRow:
    """Return the facts of the game as a whole."""
    game = save.game
    return GameRow(
        date=year_text(game.year),
        year=game.year,
        turn=game.turn,
        difficulty=Names(save)["difficulty"].names.get(game.difficulty) or f"{game.difficulty}?",
        human=save.civs.title_of(game.human),
        human_slot=game.human,
        edition=game.edition,
        has_map=game.has_map,
        map_is_damaged=save.damaged_map is not None,
    )
