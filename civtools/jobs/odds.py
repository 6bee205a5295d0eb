"""`odds`: the chance that an attack succeeds."""

from civtools.analysis.odds import Odds, odds_of_attack
from civtools.model.geometry import Where
from civtools.model.loading import SaveLike, opened
from civtools.model.names import Named
from civtools.rules.fight import WHOLE_MOVE


def odds(
    save: SaveLike,
    target: Where | Named,
    by: Named = "human",
    *,
    unit: int | None = None,
    thirds: int = WHOLE_MOVE,
) -> Odds:
    """Work out an attack on a tile or a city, by the unit in a slot or else the nearest that can.

    `thirds` is how much of a move the attacker has left.
    """
    with opened(save) as own:
        return odds_of_attack(own, target, by, unit=unit, thirds=thirds)
