"""Writing a pair, so that no failure, kill or other writer can lose a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from civtools.common.errors import CivError, error_context
from civtools.common.files import discard, os_errors, refuse_to_replace, staged_file, sweep
from civtools.storage.backups import new_backup_paths
from civtools.storage.names import is_backup, suffix_of
from civtools.storage.pair import Contents, Origin, Pair
from civtools.storage.places import Files
from civtools.storage.swapping import ChangedError
from civtools.storage.written import Written, write_file

_UNDONE = "-undone"


def write_pair(pair: Pair, new: Contents, origin: Origin | None, *, force: bool) -> Written:
    """Write a save. One that it replaces gets a backup, and must not have changed since loading."""
    if is_backup(pair.sve):
        raise CivError("a backup is never changed", "is-backup", file=pair.path)
    with writing(pair):
        # Either file may have appeared since it was looked for, and in another letter case.
        pair = Pair.at(pair.place, pair.sve)
        pair.require_whole()
        _require_replaceable(pair, force=force)
        old = pair.contents()
        if origin and _was_loaded_from(origin, pair) and old != origin.contents:
            raise ChangedError
        if new.map is None and old.map is not None:
            cause = "it would pass for the map of a save that has none; move it"
            raise CivError(cause, "bad-name", file=pair.map_path)
        return _replace(pair, old, new)


def restore_pair(pair: Pair, contents: Contents) -> Written:
    """Write a backup's contents to a locked pair. Keep the replaced game as an undone backup."""
    _require_replaceable(pair, force=True)
    return _replace(pair, pair.contents(), contents, ending=_UNDONE)


def remove_marker(pair: Pair) -> list[Path]:
    """Remove a locked pair's marker. If it holds an SVE, keep that, and return its new path."""
    if not pair.marker.stat().st_size:
        pair.marker.unlink()
        return []
    return [pair.marker.replace(new_backup_paths(pair, _UNDONE)[pair.sve])]


@contextmanager
def writing(pair: Pair) -> Iterator[None]:
    """Lock a pair's folder, and report failures as errors about that pair."""
    with error_context(pair.path), os_errors(pair.path, "write it"), pair.locked():
        yield


def _was_loaded_from(origin: Origin, pair: Pair) -> bool:
    return origin.pair.is_same(pair) or origin.pair.path == pair.path


def _require_replaceable(pair: Pair, *, force: bool) -> None:
    for name in (pair.sve, pair.map):
        if pair.place.find(name):
            refuse_to_replace(pair.place.path / name, force, pair.place.on_disk(name))


def _replace(pair: Pair, old: Contents, new: Contents, ending: str = "") -> Written:
    """Back up what a pair holds, under names that have an `ending`, and put the new bytes in."""
    place = pair.place
    marker = pair.marker
    old_files = _in_writing_order(pair, old)
    new_files = _in_writing_order(pair, new)
    paths = [place.path / name for name in (pair.sve, pair.map) if new_files[name] is not None]
    for folder in {place.home, marker.parent}:
        sweep(folder, lambda name: bool(suffix_of(name)) or name in (marker.stem, marker.name))
    if old == new:
        discard(marker)
        return Written(paths, [], changed=False)

    backup_paths = new_backup_paths(pair, ending)
    backups = {name: backup_paths[name] for name, data in old_files.items() if data is not None}
    backups_sve_first = list(reversed(backups.values()))
    # A zip is replaced in one step, so it can never be left torn.
    needs_marker = old.sve is not None and not place.is_in_zip and not pair.is_interrupted()
    try:
        for name, backup in backups.items():
            with staged_file(backup, old_files[name] or b"") as copy:
                place.stamp_copy(name, copy)
        if needs_marker:
            write_file(marker, new.sve or b"", force=True)
        place.replace(new_files, old_files)
    except BaseException as error:
        # Where the old pair could not be put back, its backups and the marker must stay.
        is_intact = pair.contents() == old
        if needs_marker and (is_intact or isinstance(error, ChangedError)):
            discard(marker)
        if is_intact:
            discard(*backups_sve_first)
        raise
    discard(marker)
    return Written(paths, backups_sve_first)


def _in_writing_order(pair: Pair, contents: Contents) -> Files:
    # The SVE goes last: until it is there, a new pair or backup is no save at all.
    return {pair.map: contents.map, pair.sve: contents.sve}
