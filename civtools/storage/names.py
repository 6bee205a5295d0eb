"""What the files of a save are called."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NAME = re.compile(
    r"(?P<stem>.*)\.(?P<suffix>sve|map)(?P<backup>\.bak(?P<number>\d{1,9})(?P<undone>-undone)?)?",
    re.I | re.S,
)
_LOADABLE = re.compile(r"civil[0-9]\.(sve|map)", re.I)
_PARTNER_SUFFIX = {"sve": "map", "map": "sve"}
# Marks an SVE whose pair is being replaced, or was when its writer was killed.
PENDING = ".pending"


def suffix_of(name: str) -> str | None:
    """Give `sve` or `map` for a save's file or its backup, and None for any other file."""
    match = _NAME.fullmatch(name)
    if not match:
        return None
    return match["suffix"].lower()


def is_backup(name: str) -> bool:
    """Tell whether a name is that of a backup, such as `CIVIL1.SVE.bak2`."""
    match = _NAME.fullmatch(name)
    return bool(match and match["backup"])


def is_loadable(name: str) -> bool:
    """Tell whether the game's own menu offers a file of this name."""
    return bool(_LOADABLE.fullmatch(name))


def partner_name(name: str) -> str:
    """Name the other file of the pair, with its suffix in the same letter case."""
    match = _NAME.fullmatch(name)
    assert match is not None
    suffix = _with_case_of(match["suffix"], _PARTNER_SUFFIX[match["suffix"].casefold()])
    return f"{match['stem']}.{suffix}{match['backup'] or ''}"


def _with_case_of(model: str, word: str) -> str:
    letters = [
        letter.upper() if like.isupper() else letter
        for like, letter in zip(model, word, strict=True)
    ]
    return "".join(letters)


class Backup(NamedTuple):
    """A backup's file. It `is_undone` if it holds a game that was replaced by an undo."""

    number: int
    name: str
    is_undone: bool


def backups_among(names: Iterable[str], sve: str) -> list[Backup]:
    """Pick out the backups of either file of a pair, oldest first."""
    stem = sve[: -len(".sve")].casefold()
    backups = []
    for name in names:
        match = _NAME.fullmatch(name)
        if match and match["backup"] and match["stem"].casefold() == stem:
            backups.append(Backup(int(match["number"]), name, bool(match["undone"])))
    return sorted(backups)
