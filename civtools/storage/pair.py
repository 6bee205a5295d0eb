"""Finding and loading the two files of a save."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors, read_file

_NAME = re.compile(r"(?P<stem>.*)\.(?P<suffix>sve|map)(?P<backup>\.bak\d+)?", re.I | re.S)


class Pair(NamedTuple):
    sve: Path
    map: Path | None


def suffix_of(path: Path) -> str | None:
    """`sve` or `map` for a save's file or its backup."""
    match = _NAME.fullmatch(path.name)
    return match["suffix"].lower() if match else None


def is_backup(path: Path) -> bool:
    match = _NAME.fullmatch(path.name)
    return bool(match and match["backup"])


def partner_name(path: Path) -> Path:
    """The other file of the pair, with its suffix in the same letter case."""
    match = _NAME.fullmatch(path.name)
    if not match:
        raise CivError(
            "not a Civilization save: its name must end in .SVE or .MAP", "bad-name", file=path
        )
    other = "map" if match["suffix"].lower() == "sve" else "sve"
    cased = "".join(
        new.upper() if old.isupper() else new
        for old, new in zip(match["suffix"], other, strict=True)
    )
    return path.with_name(f"{match['stem']}.{cased}{match['backup'] or ''}")


def find_any_case(path: Path) -> Path | None:
    if os.path.lexists(path):
        return path
    if not path.parent.is_dir():
        return None
    wanted = path.name.casefold()
    found = sorted(name for name in os.listdir(path.parent) if name.casefold() == wanted)
    if len(found) > 1:
        raise CivError(
            f"{' and '.join(found)} differ only in letter case; rename one", "bad-name", file=path
        )
    return path.with_name(found[0]) if found else None


def locate(path: Path) -> Pair:
    with os_errors(path, "read it"):
        given = find_any_case(path)
        if given is None:
            raise CivError("there is no such file", "no-such-file", file=path)
        if given.is_dir():
            raise CivError("this is a folder; name an SVE or MAP file in it", "bad-name", file=path)
        partner = find_any_case(partner_name(given))
    if suffix_of(given) == "sve":
        return Pair(given, partner)
    if partner is None:
        raise CivError(
            f"its partner {partner_name(given).name} is not beside it", "no-such-file", file=path
        )
    return Pair(partner, given)


def pending_name(sve: Path) -> Path:
    """Where a new SVE waits, once its MAP has been replaced and until it follows."""
    return sve.with_name(f"{sve.name}.pending")


class StoredPair(NamedTuple):
    """A save's bytes, with the files that they were read from."""

    files: Pair
    sve: bytes
    map: bytes | None


def read_pair(path: Path) -> StoredPair:
    """Read a save by either of its files, in any letter case. The MAP may be missing."""
    pair = locate(path)
    pending = pending_name(Path(os.path.realpath(pair.sve)))
    if os.path.exists(pending):
        raise CivError(
            "a write was cut off, so the SVE and MAP may not belong together. "
            f"Copy the newest .bak files over them, then delete {pending.name}",
            "cut-off",
            file=pair.sve,
        )
    map_data = read_file(pair.map, limits.SAVE_FILE_BYTES) if pair.map else None
    return StoredPair(pair, read_file(pair.sve, limits.SAVE_FILE_BYTES), map_data)


def find_saves(path: Path) -> Iterator[Path]:
    """List one file of each save in a folder and below it, or the file named. No backups."""
    if not path.is_dir():
        if not find_any_case(path):
            raise CivError("there is no such file", "no-such-file", file=path)
        yield path
        return
    closed: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=closed.append):
        folders.sort()
        known = {name.casefold() for name in names}
        for file in (Path(folder, name) for name in sorted(names)):
            suffix = None if is_backup(file) else suffix_of(file)
            if suffix == "sve" or (suffix and partner_name(file).name.casefold() not in known):
                yield file
    yield from (Path(error.filename) for error in closed)
