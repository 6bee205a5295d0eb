"""The files that are no states by their names."""

import re

_SCRATCH = re.compile(
    r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal|bak\d*))", re.I | re.S
)


def is_scratch(name: str) -> bool:
    """Tell whether a file is hidden, temporary, a backup or a journal."""
    return bool(_SCRATCH.fullmatch(name))
