"""A rule that `sync noise` may write."""

import re
from typing import NamedTuple

# The names of values that differ between sound runs of most games.
_USUAL_NOISE = re.compile(
    r"(?i)time|clock|date|elapsed|duration|uuid|guid|addr|pointer|session|thread|machine"
    r"|(?<![a-z])(pid|ptr|host(name)?|ms|fps|ts|path|(created|saved|updated)(_?at)?)(?![a-z])"
)


class Proposal(NamedTuple):
    """A rule, and a change that it hides.

    values: the most values that it was seen to hide in one state.
    is_usual: whether they look like clock readings, addresses or the like.
    """

    rule: str
    example: str
    values: int = 1
    is_usual: bool = False


def names_usual_noise(name: str) -> bool:
    """Tell whether a name is that of a clock reading, an address or the like."""
    return bool(_USUAL_NOISE.search(name))
