"""What the files of a save are called."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NAME = re.compile(
    r"(?P<stem>.*)\.(?P<suffix>sve|map)"
    # Bug trackers and forums take only some suffixes, so people add one.
    r"(?P<added>\.txt)?"
    r"(?P<backup>\.bak(?P<number>\d{1,9})(?P<undone>-undone)?)?",
    re.I | re.S,
)
_LOADABLE = re.compile(r"civil[0-9]\.(sve|map)", re.I)
_AUTOSAVE = re.compile(r"civil[4-9]\.(sve|map)", re.I)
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


def is_autosave(name: str) -> bool:
    """Tell whether a name is one of those that the game saves under by itself."""
    return bool(_AUTOSAVE.fullmatch(name))


def partner_name(name: str) -> str:
    """Name the other file of the pair, with its suffix in the same letter case."""
    match = _NAME.fullmatch(name)
    assert match is not None
    suffix = _with_case_of(match["suffix"], _PARTNER_SUFFIX[match["suffix"].casefold()])
    return f"{match['stem']}.{suffix}{match['added'] or ''}{match['backup'] or ''}"


def has_added_suffix(name: str) -> bool:
    """Tell whether a name is that of a save's file with `.txt` added."""
    match = _NAME.fullmatch(name)
    return bool(match and match["added"])


def possible_partners(name: str) -> list[str]:
    """Name the other file of the pair, and then its like with `.txt` added or taken off."""
    partner = partner_name(name)
    match = _NAME.fullmatch(partner)
    assert match is not None
    added = "" if match["added"] else ".txt"
    return [partner, f"{match['stem']}.{match['suffix']}{added}{match['backup'] or ''}"]


def _with_case_of(model: str, word: str) -> str:
    letters = [
        letter.upper() if like.isupper() else letter
        for like, letter in zip(model, word, strict=True)
    ]
    return "".join(letters)


class BackupName(NamedTuple):
    """What a backup's name tells. It `is_undone` if it holds a game that an undo has replaced.

    `original` is the name without the backup's ending.
    """

    number: int
    name: str
    original: str
    is_undone: bool


def backups_among(names: Iterable[str]) -> list[BackupName]:
    """Pick out the names of backups, by rising number."""
    backups = []
    for name in names:
        match = _NAME.fullmatch(name)
        if match and match["backup"]:
            original = name.removesuffix(match["backup"])
            backups.append(BackupName(int(match["number"]), name, original, bool(match["undone"])))
    return sorted(backups)
