"""Writing a save so that no failure, kill or concurrent writer can lose a game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from civtools.common.errors import CivError, error_context
from civtools.common.files import discard, os_errors, require_overwritable, staged_file, sweep
from civtools.storage.backups import new_backup_paths
from civtools.storage.names import is_backup, suffix_of
from civtools.storage.pair import Contents, Origin, SaveFiles
from civtools.storage.places import Files
from civtools.storage.swap import ChangedError
from civtools.storage.written import Written, write_file

_UNDONE = "-undone"


def write_pair(pair: SaveFiles, new: Contents, origin: Origin | None, *, force: bool) -> Written:
    """Write a save. An existing one is backed up, and must not have changed since loading."""
    if is_backup(pair.sve):
        raise CivError(
            "this is a backup, and backups are never modified", "is-backup", file=pair.path
        )
    with writing(pair):
        # Either file may have appeared since the lookup, possibly in another letter case.
        pair = SaveFiles.at(pair.place, pair.sve)
        pair.require_whole()
        _require_replaceable(pair, force=force)
        old = pair.contents()
        if origin and _was_loaded_from(origin, pair) and old != origin.contents:
            raise ChangedError
        if new.map is None and old.map is not None:
            cause = "the new save has no MAP, so this one would be mistaken for it"
            raise CivError(cause, "bad-name", file=pair.map_path, hint="move it away")
        return _replace(pair, old, new)


def replace_in_zip(saves: Sequence[tuple[Origin, Contents]]) -> list[Written]:
    """Back up and replace several saves in one folder of a zip, all or none of them.

    Each write rebuilds the whole zip, so writing them one by one would take quadratic time.
    """
    first = saves[0][0].pair
    changed = [(origin, new) for origin, new in saves if new != origin.contents]
    backups: dict[Path, list[Path]] = {}
    old_files: dict[str, bytes | None] = {}
    new_files: dict[str, bytes | None] = {}
    with writing(first):
        sweep(first.place.home, lambda name: bool(suffix_of(name)) or name == first.marker.stem)
        try:
            for (pair, old), new in changed:
                _require_replaceable(pair, force=True)
                paths = _backup_paths(pair, old)
                backups[pair.path] = list(reversed(paths.values()))
                _write_backups(pair, old, paths)
                old_files |= _in_writing_order(pair, old)
                new_files |= _in_writing_order(pair, new)
            if changed:
                first.place.replace(new_files, old_files)
        except BaseException:
            # A backup is needed only if its save was replaced after all.
            for origin, new in changed:
                if origin.pair.contents() != new:
                    discard(*backups.get(origin.pair.path, []))
            raise
    return [
        Written(_paths_of(pair, new), backups.get(pair.path, []), changed=pair.path in backups)
        for (pair, _), new in saves
    ]


def _paths_of(pair: SaveFiles, contents: Contents) -> list[Path]:
    return [path for path, data in zip(pair.paths, contents, strict=False) if data is not None]


def restore_pair(pair: SaveFiles, contents: Contents) -> Written:
    """Write a backup's contents to a locked save. Keep the replaced game as an undone backup."""
    _require_replaceable(pair, force=True)
    return _replace(pair, pair.contents(), contents, ending=_UNDONE)


def remove_marker(pair: SaveFiles) -> list[Path]:
    """Remove a locked save's marker. If it contains an SVE, keep that and return its new path."""
    if not pair.marker.stat().st_size:
        pair.marker.unlink()
        return []
    return [pair.marker.replace(new_backup_paths(pair, _UNDONE)[pair.sve])]


@contextmanager
def writing(pair: SaveFiles) -> Iterator[None]:
    """Lock a save's folder, and report failures as errors about that save."""
    with error_context(pair.path), os_errors(pair.path, "write it"), pair.locked():
        yield


def _was_loaded_from(origin: Origin, pair: SaveFiles) -> bool:
    return origin.pair.is_same(pair) or origin.pair.path == pair.path


def _require_replaceable(pair: SaveFiles, *, force: bool) -> None:
    for name in pair.names:
        if pair.place.find(name):
            require_overwritable(pair.place.path / name, force, pair.place.on_disk(name))


def _replace(pair: SaveFiles, old: Contents, new: Contents, ending: str = "") -> Written:
    """Back up a save's files, with `ending` appended to the backups' names, and replace them."""
    place = pair.place
    marker = pair.marker
    old_files = _in_writing_order(pair, old)
    new_files = _in_writing_order(pair, new)
    paths = _paths_of(pair, new)
    for folder in {place.home, marker.parent}:
        sweep(folder, lambda name: bool(suffix_of(name)) or name in (marker.stem, marker.name))
    if old == new:
        discard(marker)
        return Written(paths, [], changed=False)

    backups = _backup_paths(pair, old, ending)
    backups_sve_first = list(reversed(backups.values()))
    # A zip is replaced in one step, so it can never be half written.
    needs_marker = old.sve is not None and not place.is_in_zip and not pair.is_interrupted()
    try:
        _write_backups(pair, old, backups)
        if needs_marker:
            write_file(marker, new.sve or b"", force=True)
        place.replace(new_files, old_files)
    except BaseException as error:
        # If the old files could not be restored, their backups and the marker must stay.
        is_intact = pair.contents() == old
        if needs_marker and (is_intact or isinstance(error, ChangedError)):
            discard(marker)
        if is_intact:
            discard(*backups_sve_first)
        raise
    discard(marker)
    return Written(paths, backups_sve_first)


def _backup_paths(pair: SaveFiles, old: Contents, ending: str = "") -> dict[str, Path]:
    """Return a new backup path for each file of a save that exists, in writing order."""
    paths, files = new_backup_paths(pair, ending), _in_writing_order(pair, old)
    return {name: paths[name] for name, data in files.items() if data is not None}


def _write_backups(pair: SaveFiles, old: Contents, backups: dict[str, Path]) -> None:
    files = _in_writing_order(pair, old)
    for name, backup in backups.items():
        with staged_file(backup, files[name] or b"") as copy:
            pair.place.stamp_copy(name, copy)


def _in_writing_order(pair: SaveFiles, contents: Contents) -> Files:
    # Write the SVE last: without it, a new save or backup is not recognized as a save.
    return {**({pair.map: contents.map} if pair.map else {}), pair.sve: contents.sve}
