"""What the files of a save are called."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NAME = re.compile(
    r"(?P<stem>.*)\.(?P<suffix>sve|map)(?P<backup>\.bak(?P<number>\d{1,9})(?P<undone>-undone)?)?",
    re.I | re.S,
)
_LOADABLE = re.compile(r"civil[0-9]\.(sve|map)", re.I)
# Marks an SVE whose pair is being replaced, or was when its writer was killed.
PENDING = ".pending"


def suffix_of(name: str) -> str | None:
    """Give `sve` or `map` for a save's file or its backup, and None for any other file."""
    match = _NAME.fullmatch(name)
    return match["suffix"].lower() if match else None


def is_backup(name: str) -> bool:
    match = _NAME.fullmatch(name)
    return bool(match and match["backup"])


def is_loadable(name: str) -> bool:
    """Tell whether the game's own menu offers a file of this name."""
    return bool(_LOADABLE.fullmatch(name))


def partner_name(name: str) -> str:
    """Name the other file of the pair, with its suffix in the same letter case."""
    match = _NAME.fullmatch(name)
    assert match is not None
    other = "map" if match["suffix"].lower() == "sve" else "sve"
    cased = "".join(
        new.upper() if old.isupper() else new
        for old, new in zip(match["suffix"], other, strict=True)
    )
    return f"{match['stem']}.{cased}{match['backup'] or ''}"


class Backup(NamedTuple):
    number: int
    name: str
    is_undone: bool


def backups_among(names: Iterable[str], sve: str) -> list[Backup]:
    """Pick out the backups of either file of a pair, oldest first."""
    stem = sve[: -len(".sve")].casefold()
    return sorted(
        Backup(int(match["number"]), match[0], bool(match["undone"]))
        for match in map(_NAME.fullmatch, names)
        if match and match["backup"] and match["stem"].casefold() == stem
    )
