"""The files that are no states by their names."""

import re

_BACKUP = re.compile(r".*\.bak\d*(-undone)?", re.I | re.S)
_TEMPORARY = re.compile(r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal))", re.I | re.S)


def is_backup(name: str) -> bool:
    """Return whether a name ends like a backup's, as in `.bak2` or `.bak2-undone`."""
    return bool(_BACKUP.fullmatch(name))


def is_scratch(name: str) -> bool:
    """Tell whether a file is hidden, temporary, a backup or a journal."""
    return bool(_TEMPORARY.fullmatch(name)) or is_backup(name)
