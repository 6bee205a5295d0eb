"""Finding a save from the name that a user types: without a suffix, in any case, or in a zip."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from civformats.sav_coding import starts_like_sav
from civtools.common.errors import CivError
from civtools.common.files import os_errors, walk_files
from civtools.common.wording import join_and
from civtools.storage import js_dos
from civtools.storage.names import (
    PENDING,
    has_added_suffix,
    is_backup,
    is_main_file,
    possible_partners,
    suffix_of,
)
from civtools.storage.pair import SaveFiles
from civtools.storage.places import Folder, SaveContainer
from civtools.storage.zip_index import Archive, Steps, archive_at
from civtools.storage.zips import ZipFolder

_ZIP_SUFFIXES = (".zip", ".jsdos")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_MAP_SIGNATURE = b"X0"
_OTHER_ARCHIVES = {".7z": b"7z\xbc\xaf", ".rar": b"Rar!"}
_GAME_PROGRAM = "CIV.EXE"
_SAVES_NAMED = 10
_START_BYTES = 4096


class _ZipPath(NamedTuple):
    """A path that leads into a zip. With no `steps`, it names the zip itself."""

    archive: Path
    steps: Steps


def _start_of(path: Path) -> bytes:
    """Return the first bytes of a file on disk, or nothing if it is not a regular file."""
    if not os.path.isfile(path):
        return b""
    with os_errors(path, "read it"), path.open("rb") as file:
        return file.read(_START_BYTES)


def _is_zip(path: Path) -> bool:
    return _start_of(path).startswith(ZIP_SIGNATURES)


def is_named_as_a_save(path: Path) -> bool:
    """Return whether a file is named like a save, and its content does not contradict that.

    With `.txt` added, it must be binary. A `.sav` must start like ours, as many games have them.
    """
    if suffix_of(path.name) == "sav":
        return _is_windows_save(path)
    if has_added_suffix(path.name) and os.path.isfile(path):
        return b"\0" in _start_of(path)
    return suffix_of(path.name) is not None


def _is_sav(data: bytes) -> bool:
    return starts_like_sav(data, len(data))


def _is_windows_save(path: Path) -> bool:
    if os.path.isfile(path):
        return starts_like_sav(_start_of(path), os.path.getsize(path))
    with suppress(CivError):
        place = _place_of(path)
        found = place.find(path.name)
        return found is not None and _is_sav(place.read(found))
    return False


def is_part_of_a_save(path: Path) -> bool:
    """Return whether a file is an SVE, a SAV, or a MAP with its SVE. Other games have maps too."""
    if not is_named_as_a_save(path):
        return False
    if is_main_file(path.name):
        return True
    partners = possible_partners(path.name)
    if any(os.path.exists(path.with_name(name)) for name in partners):
        return True
    # Searching in any letter case lists the folder, which is too slow to do for every file.
    may_be_a_map = not os.path.isfile(path) or _start_of(path).startswith(_MAP_SIGNATURE)
    return may_be_a_map and any(map(_place_of(path).find, partners))


def zip_around(path: Path) -> Path | None:
    """Return the zip that a path leads into, or None."""
    inside = _through_zip(path)
    return inside.archive if inside else None


def _through_zip(path: Path) -> _ZipPath | None:
    """Split a path into the zip that it names or leads into and the rest, or return None."""
    existing = next((each for each in (path, *path.parents) if os.path.exists(each)), path)
    if not _is_zip(existing):
        return None
    return _ZipPath(existing, path.relative_to(existing).parts)


def _place_of(path: Path) -> SaveContainer:
    """Return the container that holds a file, or would hold it."""
    if "\0" in str(path):
        raise CivError("a file name cannot contain a NUL character", "bad-name")
    inside = _through_zip(path.parent)
    if inside is None:
        return Folder(path.parent)
    archive = archive_at(inside.archive)
    # A bundle keeps its saves in the game's folder, which users should not have to type.
    steps = inside.steps or _folder_of_the_game(archive)
    return ZipFolder(inside.archive, archive.folder_named(steps))


@lru_cache(maxsize=1)
def _folder_of_the_game(archive: Archive) -> Steps:
    """Return a zip's only folder with saves, or else with the game, or else its root."""
    save_folders = {file[:-1] for file in save_files_in(archive)}
    game_folders = {file[:-1] for file in archive.members if file[-1].upper() == _GAME_PROGRAM}
    folders = save_folders or game_folders
    return folders.pop() if len(folders) == 1 else ()


def save_files_in(archive: Archive) -> list[Steps]:
    """Return the members of a zip that are files of saves."""
    files = []
    for file in candidates(archive.members):
        suffix = suffix_of(file[-1])
        with suppress(CivError):
            if suffix and (suffix != "sav" or _is_sav(archive.read(file) or b"")):
                files.append(file)
    return files


def holds_saves(path: Path) -> bool:
    """Return whether a path can be searched: a folder, a zip, or a folder in a zip."""
    if os.path.isdir(path):
        return True
    inside = _through_zip(path)
    if inside is None:
        return False
    return not inside.steps or bool(_members_below(inside))


def holds_several_saves(path: Path) -> bool:
    """Return whether a path is a folder, or a zip with more than one save."""
    if not holds_saves(path):
        return False
    return path.is_dir() or len(list(find_saves(path))) > 1


def _members_below(inside: _ZipPath) -> list[Steps]:
    return archive_at(inside.archive).members_below(inside.steps)


def pair_to_write(path: Path, default_suffix: str = ".SVE") -> SaveFiles:
    """Return the files that a save's name refers to, whether or not they exist."""
    name = path.name
    if not path.suffix and not holds_saves(path):
        name += default_suffix
    if suffix_of(name) is None or is_backup(name):
        raise CivError("the name of a save must end in .SVE or .SAV", "bad-name", file=path)
    return SaveFiles.at(_place_of(path), name)


def locate(path: Path) -> SaveFiles:
    """Return the files of an existing save. A zip with one save refers to that save."""
    if os.path.isdir(path) and not Folder(path.parent).find(f"{path.name}.SVE"):
        raise CivError("this is a folder", "bad-name", file=path, hint="specify a save in it")
    if not os.path.isdir(path) and holds_saves(path):
        return locate(_only_save(path))
    place = _place_of(path)
    name = path.name
    if not suffix_of(name):
        dos = SaveFiles.at(place, f"{name}.SVE")
        # An interrupted write can leave a DOS save without its SVE.
        is_dos = place.find(dos.sve) or os.path.exists(dos.marker)
        name = dos.sve if is_dos else place.find(f"{name}.SAV") or dos.sve
    pair = SaveFiles.at(place, name)
    if place.find(pair.sve) or os.path.exists(pair.marker):
        return pair
    if not place.find(path.name):
        raise CivError("there is no such file", "no-such-file", file=path)
    if suffix_of(path.name):
        raise CivError(
            f"{pair.sve} is missing; a MAP needs its SVE in the same folder",
            "no-such-file",
            file=path,
        )
    cause = (
        why_not_opened(path) or "not a Civilization save: its name must end in .SVE, .MAP or .SAV"
    )
    raise CivError(cause, "bad-format", file=path)


def _only_save(path: Path) -> Path:
    saves = [each for each in find_saves(path) if is_main_file(each.name)]
    saves = [each for each in saves if is_named_as_a_save(each)] or saves
    if len(saves) == 1:
        return saves[0]
    if not saves:
        raise no_saves_in(path)
    names = [save.name for save in saves[:_SAVES_NAMED]]
    if len(saves) > _SAVES_NAMED:
        names.append("more")
    cause = f"it contains {join_and(names)}"
    raise CivError(cause, "bad-name", file=path, hint=f"specify one, as in {saves[0]}")


def no_saves_in(path: Path) -> CivError:
    """Return the error for a folder or zip that has no saves."""
    cause = "there are no saves in it"
    if _is_zip(path) and js_dos.is_bundle(path):
        cause += f". {js_dos.WHERE_THE_SAVES_ARE}"
    return CivError(cause, "no-such-file", file=path)


def why_not_opened(path: Path) -> str | None:
    """Return why a file that may contain a game cannot be opened, or None."""
    if path.suffix.lower() == ".cos":
        return "this is a save of the remake CivOne; only DOS and Windows saves are supported"
    if suffix_of(path.name) == "sav" and not _is_windows_save(path):
        return "this is not a save of Civilization for Windows; it may be another game's"
    for suffix, signature in _OTHER_ARCHIVES.items():
        is_misnamed = _has_zip_suffix(path) and _start_of(path).startswith(signature)
        if is_misnamed or path.suffix.lower() == suffix:
            return f"this is a {suffix[1:]} archive, but only zips are supported; unpack it first"
    if _has_zip_suffix(path) and not os.path.exists(path):
        return "a zip within a zip is not supported; unpack the outer one"
    return None


def candidates(files: Iterable[Steps]) -> list[Steps]:
    """Return the files without backups and without the `._` metadata files that macOS adds."""
    return [file for file in files if not file[-1].startswith("._") and not is_backup(file[-1])]


def find_saves(path: Path) -> Iterator[Path]:
    """Yield one file of each save in a folder or zip, recursively, or else the named save.

    Backups are skipped. Files that may contain a game but cannot be opened are included.
    """
    if holds_saves(path):
        inside = _through_zip(path)
        if inside is None:
            yield from _saves_in_folder(path)
        else:
            yield from _one_per_save(inside.archive, _members_below(inside))
    elif _place_of(path).find(path.name):
        yield path
    else:
        yield locate(path).path


def saves_in_argument(place: Path, is_alone: bool) -> list[Path]:
    """Return the saves in a place. If it is one of several, a broken zip is listed like a save."""
    if not is_alone and _is_zip(place):
        return _saves_in_zip(place)
    return list(find_saves(place))


def _saves_in_folder(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    depth = len(folder.parts)
    files = [file.parts[depth:] for file in walk_files(folder, unreadable.append)]
    for file in _one_per_save(folder, files):
        if _has_zip_suffix(file):
            yield from _saves_in_zip(file)
        elif not has_added_suffix(file.name) or is_named_as_a_save(file):
            yield file
    for steps in sorted(candidates(files)):
        if not (suffix_of(steps[-1]) or _has_zip_suffix(Path(steps[-1]))):
            yield from _saves_if_zip(folder.joinpath(*steps))
    for error in unreadable:
        yield Path(error.filename)


def _saves_in_zip(file: Path) -> list[Path]:
    """Return the saves in a zip, or the zip itself if it cannot be read."""
    try:
        return list(find_saves(file))
    except CivError:
        return [file]


def _saves_if_zip(file: Path) -> list[Path]:
    """Return the saves in a file with any name, if it is a zip, as many documents also are."""
    with suppress(CivError):
        if _is_zip(file):
            return [save for save in find_saves(file) if is_named_as_a_save(save)]
    return []


def _has_zip_suffix(file: Path) -> bool:
    return file.suffix.lower() in _ZIP_SUFFIXES


def _one_per_save(root: Path, files: Iterable[Steps]) -> Iterator[Path]:
    """Yield each SVE and SAV, each lone MAP, and any other file that may contain a game."""
    # After a killed write, the marker may be the only file left under the save's name.
    named = {(file[:-1], file[-1].removesuffix(PENDING)) for file in candidates(files)}
    in_any_case = {(folder, name.casefold()) for folder, name in named}
    for folder, name in sorted(named):
        file = root.joinpath(*folder, name)
        suffix = suffix_of(name)
        if suffix == "map":
            partners = {(folder, partner.casefold()) for partner in possible_partners(name)}
            if in_any_case.isdisjoint(partners):
                yield file
        elif suffix or _has_zip_suffix(file) or why_not_opened(file):
            yield file
