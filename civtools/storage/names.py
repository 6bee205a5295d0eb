"""The file names of saves and their backups."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NAME = re.compile(
    r"(?P<stem>.*)\.(?P<suffix>sve|map|sav)"
    # Bug trackers and forums accept only some suffixes, so users append one.
    r"(?P<added>\.txt)?"
    r"(?P<backup>\.bak(?P<number>\d{1,9})(?P<undone>-undone)?)?",
    re.I | re.S,
)
_LOADABLE = re.compile(r"civil[0-9]\.(sve|map)", re.I)
# The Windows game lists any name of this form.
_LOADABLE_IN_WINDOWS = re.compile(r"[\w!#$%&'()@^`{}~-]{1,8}\.sav", re.I | re.ASCII)
_AUTOSAVE = re.compile(r"civil[4-9]\.(sve|map)", re.I)
_PARTNER_SUFFIX = {"sve": "map", "map": "sve"}
# Marks a save that is being replaced, or was being replaced when the process was killed.
PENDING = ".pending"


def suffix_of(name: str) -> str | None:
    """Return `sve`, `map` or `sav` for a save's file or its backup, and None for any other file."""
    match = _NAME.fullmatch(name)
    if not match:
        return None
    return match["suffix"].lower()


def is_main_file(name: str) -> bool:
    """Return whether a name is that of an SVE or a SAV, by which a save is known."""
    return suffix_of(name) in ("sve", "sav")


def is_backup(name: str) -> bool:
    """Return whether a name is that of a backup, such as `CIVIL1.SVE.bak2`."""
    match = _NAME.fullmatch(name)
    return bool(match and match["backup"])


def is_loadable(name: str) -> bool:
    """Return whether the game's load menu lists a file with this name."""
    return bool(_LOADABLE.fullmatch(name) or _LOADABLE_IN_WINDOWS.fullmatch(name))


def is_autosave(name: str) -> bool:
    """Return whether a name is one of the game's autosave slots."""
    return bool(_AUTOSAVE.fullmatch(name))


def partner_name(name: str) -> str:
    """Return the name of the save's other file, with its suffix in the same letter case."""
    match = _NAME.fullmatch(name)
    assert match is not None
    suffix = _with_case_of(match["suffix"], _PARTNER_SUFFIX[match["suffix"].casefold()])
    return f"{match['stem']}.{suffix}{match['added'] or ''}{match['backup'] or ''}"


def has_added_suffix(name: str) -> bool:
    """Return whether a name is that of a save's file with `.txt` appended."""
    match = _NAME.fullmatch(name)
    return bool(match and match["added"])


def possible_partners(name: str) -> list[str]:
    """Return the name of the save's other file, and that name with `.txt` added or removed."""
    if suffix_of(name) == "sav":
        return []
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
    """The parts of a backup's name.

    `original` is the name without the backup's suffix. `is_undone` marks a game that was replaced
    by an undo.
    """

    number: int
    name: str
    original: str
    is_undone: bool


def backups_among(names: Iterable[str]) -> list[BackupName]:
    """Return the backups among some names, in ascending order of number."""
    backups = []
    for name in names:
        match = _NAME.fullmatch(name)
        if match and match["backup"]:
            original = name.removesuffix(match["backup"])
            backups.append(BackupName(int(match["number"]), name, original, bool(match["undone"])))
    return sorted(backups)
