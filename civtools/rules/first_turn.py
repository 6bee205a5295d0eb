"""The first turn of a game that was set up outside the game."""

from civtools.model.calendar import year_of
from civtools.model.save import SaveData
from civtools.rules.units import give_full_moves


def advance_to_first_turn(save: SaveData) -> None:
    """Advance from turn 0 to turn 1, the first turn that the game loads correctly.

    Loading turn 0 runs the game's own setup again, which overwrites the contents of the save.
    """
    game = save.game
    game.turn = 1
    if game.year == year_of(0):
        game.year = year_of(1)
    # Loading CIVIL0 to CIVIL3 does not refill moves.
    for unit in save.units:
        if unit.has_known_type:
            give_full_moves(unit)
