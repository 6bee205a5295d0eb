"""From what people type to a save: without its suffix, in any letter case, or through a zip."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.common.wording import listed
from civtools.storage.names import PENDING, is_backup, partner_name, suffix_of
from civtools.storage.pair import Pair
from civtools.storage.places import Folder, SaveContainer

_ZIP_SUFFIXES = (".zip", ".jsdos")
# The one file of a save of Civilization for Windows.
_WINDOWS_SUFFIX = ".sav"


def _is_zip(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    with os_errors(path, "read it"), path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _through_zip(path: Path) -> tuple[Path, tuple[str, ...]] | None:
    """The zip that a path names or leads through, and the steps within it."""
    outer = next((each for each in (path, *path.parents) if os.path.exists(each)), path)
    return (outer, path.parts[len(outer.parts) :]) if _is_zip(outer) else None


def _place_of(path: Path) -> SaveContainer:
    """The place that holds a file, or would."""
    if not (inside := _through_zip(path.parent)):
        return Folder(path.parent)
    from civtools.storage.zips import Archive

    archive, steps = Archive(inside[0]), inside[1]
    # A bundle keeps its saves in the game's own folder, which nobody should have to type.
    homes = {member[:-1] for member in _worth_a_look(archive.members) if suffix_of(member[-1])}
    return archive.folder(homes.pop() if len(homes) == 1 and not steps else steps)


def holds_saves(path: Path) -> bool:
    """Tell whether a path is one to search: a folder, a zip, or a folder in a zip."""
    if os.path.isdir(path):
        return True
    inside = _through_zip(path)
    return bool(inside and (not inside[1] or _members_below(*inside)))


def _members_below(archive: Path, steps: tuple[str, ...]) -> list[tuple[str, ...]]:
    from civtools.storage.zips import Archive

    opened = Archive(archive)
    start = opened.folder(steps).steps
    return [each for each in opened.members if each[: len(start)] == start and each[len(start) :]]


def pair_to_write(path: Path) -> Pair:
    """Find the pair that a name stands for, whether or not it exists."""
    name = path.name if path.suffix or holds_saves(path) else f"{path.name}.SVE"
    if suffix_of(name) is None or is_backup(name):
        raise CivError("the name of a save must end in .SVE", "bad-name", file=path)
    return Pair.at(_place_of(path), name)


def locate(path: Path) -> Pair:
    """Find an existing save. A zip with one pair stands for that pair."""
    if os.path.isdir(path) and not Folder(path.parent).find(f"{path.name}.SVE"):
        raise CivError("this is a folder; name a save in it", "bad-name", file=path)
    if not os.path.isdir(path) and holds_saves(path):
        return locate(_only_save(path))
    place = _place_of(path)
    pair = Pair.at(place, path.name if suffix_of(path.name) else f"{path.name}.SVE")
    if place.find(pair.sve) or os.path.exists(pair.marker):
        return pair
    if not place.find(path.name):
        raise CivError("there is no such file", "no-such-file", file=path)
    if suffix_of(path.name):
        raise CivError(f"its partner {pair.sve} is not beside it", "no-such-file", file=path)
    cause = why_not_opened(path) or "not a Civilization save: its name must end in .SVE or .MAP"
    raise CivError(cause, "bad-format", file=path)


def _only_save(path: Path) -> Path:
    saves = [each for each in find_saves(path) if suffix_of(each.name) == "sve"]
    if len(saves) == 1:
        return saves[0]
    if not saves:
        raise CivError("there are no saves in it", "no-such-file", file=path)
    names = listed([*(each.name for each in saves[:10]), *["more"] * bool(saves[10:])])
    raise CivError(f"it holds {names}; name one, as in {saves[0]}", "bad-name", file=path)


def why_not_opened(path: Path) -> str | None:
    """Give the reason for a file that may hold a game, but not one that can be read."""
    if path.suffix.lower() == _WINDOWS_SUFFIX:
        return "this is a save of Civilization for Windows or another game, not of the DOS game"
    if path.suffix.lower() in _ZIP_SUFFIXES and not os.path.exists(path):
        return "a zip within a zip is not opened; unpack the outer one"
    return None


def _worth_a_look(files: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """macOS puts a twin of each file into its zips, which holds only the Finder's notes."""
    return [each for each in files if not each[-1].startswith("._") and not is_backup(each[-1])]


def find_saves(path: Path) -> Iterator[Path]:
    """List one file of each save in a folder or zip and below it, or else the save that is named.

    Backups are passed over. What may hold a game but cannot be opened is listed too.
    """
    if not holds_saves(path):
        yield path if _place_of(path).find(path.name) else locate(path).path
        return
    inside = _through_zip(path)
    closed: list[OSError] = []
    files = _members_below(*inside) if inside else _files_below(path, closed)
    for file in _one_per_save(inside[0] if inside else path, files):
        try:
            yield from [*find_saves(file)] if not inside and _is_packed(file) else [file]
        except CivError:
            yield file
    yield from (Path(error.filename) for error in closed)


def _is_packed(file: Path) -> bool:
    return file.suffix.lower() in _ZIP_SUFFIXES


def _files_below(folder: Path, closed: list[OSError]) -> list[tuple[str, ...]]:
    walk = os.walk(folder, onerror=closed.append)
    return [(*Path(at).relative_to(folder).parts, name) for at, _, names in walk for name in names]


def _one_per_save(root: Path, files: Iterable[tuple[str, ...]]) -> Iterator[Path]:
    # After a kill, the marker may be all that is left under a save's own name.
    named = {(*each[:-1], each[-1].removesuffix(PENDING)) for each in _worth_a_look(files)}
    known = {(*each[:-1], each[-1].casefold()) for each in named}
    for *folder, name in sorted(named, key=lambda each: (each[:-1], each[-1])):
        file, suffix = root.joinpath(*folder, name), suffix_of(name)
        if suffix == "map":
            if (*folder, partner_name(name).casefold()) not in known:
                yield file
        elif suffix or _is_packed(file) or why_not_opened(file):
            yield file
