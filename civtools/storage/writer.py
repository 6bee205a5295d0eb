"""Writing a save so that no failure, kill or concurrent writer can lose a game."""

from collections.abc import Iterator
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
    paths = [place.path / name for name in pair.names if new_files[name] is not None]
    for folder in {place.home, marker.parent}:
        sweep(folder, lambda name: bool(suffix_of(name)) or name in (marker.stem, marker.name))
    if old == new:
        discard(marker)
        return Written(paths, [], changed=False)

    backup_paths = new_backup_paths(pair, ending)
    backups = {name: backup_paths[name] for name, data in old_files.items() if data is not None}
    backups_sve_first = list(reversed(backups.values()))
    # A zip is replaced in one step, so it can never be half written.
    needs_marker = old.sve is not None and not place.is_in_zip and not pair.is_interrupted()
    try:
        for name, backup in backups.items():
            with staged_file(backup, old_files[name] or b"") as copy:
                place.stamp_copy(name, copy)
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


def _in_writing_order(pair: SaveFiles, contents: Contents) -> Files:
    # Write the SVE last: without it, a new save or backup is not recognized as a save.
    return {**({pair.map: contents.map} if pair.map else {}), pair.sve: contents.sve}
