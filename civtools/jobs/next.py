"""`next`: what ending the turn will bring."""

from civtools.analysis.turn.next_turn import NextTurn, forecast_turn
from civtools.model.loading import SaveLike, opened


def next_turn(save: SaveLike) -> NextTurn:
    """Tell what happens to the human's civ if they load a save and end the turn at once.

    The other civs stand still, and what the dice decide is given as risks.
    """
    with opened(save) as own:
        return forecast_turn(own)
