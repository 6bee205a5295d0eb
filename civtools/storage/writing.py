"""Writing a pair so that a failure at any moment leaves the old game or the new one."""

import itertools
import os
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.files import Written, discard, os_errors, refuse_to_replace, stage
from civtools.storage.pair import (
    find_any_case,
    is_backup,
    locate,
    partner_name,
    pending_name,
    suffix_of,
)


class Contents(NamedTuple):
    """A save's bytes, and the file that it came from."""

    sve: bytes
    map: bytes | None
    path: Path | None


def write_pair(save: Contents, path: Path, *, force: bool) -> Written:
    if suffix_of(path) is None or is_backup(path):
        raise CivError("the name of a save must end in .SVE", "bad-name", file=path)
    sve = path if suffix_of(path) == "sve" else partner_name(path)
    with os_errors(path, "write it"):
        # To DOS, OUT.MAP and out.map are one file; a second one would be an ambiguous partner.
        sve, map_path = (find_any_case(name) or name for name in (sve, partner_name(sve)))
        for target in (sve, map_path):
            refuse_to_replace(target, force)
        if save.map is None and map_path.exists():
            raise CivError(
                "it would pass for the map of a save that has none; move it",
                "bad-name",
                file=map_path,
            )
        own_files = bool(
            save.path and save.path.exists() and sve.exists() and sve.samefile(save.path)
        )
        return _replace_pair(save, sve, map_path, keep_backups=own_files)


def write_in_place(save: Contents) -> Written:
    if save.path is None:
        raise CivError("this save was not loaded from a file, so it has no place", "bad-argument")
    if is_backup(save.path):
        raise CivError("a backup is never changed", "is-backup", file=save.path)
    sve, map_path = locate(save.path)
    map_path = map_path or partner_name(sve)
    with os_errors(sve, "write it"):
        for target in (sve, map_path):
            refuse_to_replace(target, force=True)
        return _replace_pair(save, sve, map_path, keep_backups=True)


def _replace_pair(save: Contents, sve: Path, map_path: Path, keep_backups: bool) -> Written:
    # The SVE goes last: until it is there, a new pair is no save at all.
    contents = {map_path: save.map, sve: save.sve}
    new = {path: data for path, data in contents.items() if data is not None}
    old = {path: path.read_bytes() for path in new if path.exists()}
    targets = {path: Path(os.path.realpath(path)) for path in new}
    backups = dict(zip(old, _backup_names(list(old)), strict=True))
    staged: dict[Path, Path] = {}
    spare: dict[Path, Path] = {}
    pending = pending_name(targets[sve])
    try:
        # All that needs disk space comes before the first rename.
        for path, data in new.items():
            if data != old.get(path):
                staged[path] = stage(targets[path], data)
        for path, data in old.items():
            spare[path] = stage(backups[path], data)
            spare[path].replace(backups[path])
        if len(staged) == 2 and old:
            staged[sve] = staged[sve].replace(pending)
            spare[map_path] = stage(targets[map_path], old.get(map_path, b""))
        for path, file in staged.items():
            file.replace(targets[path])
    except BaseException:
        torn = len(staged) == 2 and staged[sve].exists() and not staged[map_path].exists()
        # If putting the old MAP back fails too, the backups and the pending SVE stay.
        if torn and map_path in old:
            spare[map_path].replace(targets[map_path])
        elif torn:
            targets[map_path].unlink()
        if not staged or any(file.exists() for file in staged.values()):
            discard(*backups.values())
        discard(*staged.values(), *spare.values())
        raise
    discard(pending, *spare.values())
    if not keep_backups:
        discard(*backups.values())
    return Written(list(new)[::-1], list(backups.values())[::-1] if keep_backups else [])


def _backup_names(paths: list[Path]) -> list[Path]:
    """The first number that neither file of the pair has a backup under."""
    for number in itertools.count(1):
        names = [path.with_name(f"{path.name}.bak{number}") for path in paths]
        if not any(find_any_case(each) for name in names for each in (name, partner_name(name))):
            break
    return names
