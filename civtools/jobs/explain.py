"""`explain`: what happened between two saves."""

from civtools.analysis.explain.explain import explain_step
from civtools.analysis.explain.explanation import Explanation
from civtools.model.loading import SaveLike, opened
from civtools.rules.play import Account


def explain(before: SaveLike, after: SaveLike, *, rules: Account = "game") -> Explanation:
    """Find the cities that fell between two saves, replay them, and hold the result to the second.

    The dice are read off the second save.
    """
    with opened(before) as old, opened(after) as new:
        return explain_step(old, new, rules)
