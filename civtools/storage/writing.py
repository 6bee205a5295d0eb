"""Writing a pair, so that no failure, kill or other writer can lose a game."""

from pathlib import Path

from civtools.common.errors import CivError, concerning
from civtools.common.files import Written, discard, os_errors, refuse_to_replace, staged_file, sweep
from civtools.storage.names import Backup, backups_among, is_backup, suffix_of
from civtools.storage.pair import Contents, Origin, Pair
from civtools.storage.places import Folder
from civtools.storage.swapping import ChangedError


def write_pair(pair: Pair, new: Contents, origin: Origin | None, *, force: bool) -> Written:
    """Write a save. One that it replaces gets a backup, and must not have changed since loading."""
    if is_backup(pair.sve):
        raise CivError("a backup is never changed", "is-backup", file=pair.path)
    with concerning(pair.path), os_errors(pair.path, "write it"), pair.locked():
        # Either file may have appeared since it was looked for, and in another letter case.
        pair = Pair.at(pair.place, pair.sve)
        pair.require_whole()
        for name in filter(pair.place.find, (pair.sve, pair.map)):
            refuse_to_replace(pair.place.path / name, force, pair.place.on_disk(name))
        old = pair.contents()
        is_own = origin and (origin.pair.is_same(pair) or origin.pair.path == pair.path)
        if origin and is_own and old != origin.contents:
            raise ChangedError
        if new.map is None and old.map is not None:
            cause = "it would pass for the map of a save that has none; move it"
            raise CivError(cause, "bad-name", file=pair.map_path)
        return _replace(pair, old, new)


def restore_pair(pair: Pair) -> tuple[Written, Path]:
    """Put the newest backup back, and say which it was. What it replaces is kept as undone."""
    home = Folder(pair.place.home)
    with concerning(pair.path), os_errors(pair.path, "write it"), pair.locked():
        backups = [each for each in _backups(pair) if suffix_of(each.name) == "sve"]
        newest = next((each for each in reversed(backups) if not each.is_undone), None)
        if newest is None:
            raise CivError("it has no backup to go back to", "no-such-file")
        for name in filter(pair.place.find, (pair.sve, pair.map)):
            refuse_to_replace(pair.place.path / name, True, pair.place.on_disk(name))
        source = Pair.at(home, newest.name)
        written = _replace(pair, pair.contents(), source.contents(), "-undone")
        # The backup is the save now. Its SVE goes first, as that is what makes it a backup.
        discard(pair.marker, source.path, source.map_path)
        return written, source.path


def _backups(pair: Pair) -> list[Backup]:
    return backups_among(Folder(pair.place.home).names(), pair.place.prefix + pair.sve)


def _replace(pair: Pair, old: Contents, new: Contents, tag: str = "") -> Written:
    place, marker = pair.place, pair.marker
    # The SVE goes last: until it is there, a new pair or backup is no save at all.
    olds, news = ({pair.map: each.map, pair.sve: each.sve} for each in (old, new))
    files = [place.path / name for name in reversed(news) if news[name] is not None]
    for folder in {place.home, marker.parent}:
        sweep(folder, lambda name: bool(suffix_of(name)) or name == marker.stem)
    if old == new:
        return Written(files, [], changed=False)
    number = max((each.number for each in _backups(pair)), default=0) + 1
    backups = {
        name: place.home / f"{place.prefix}{name}.bak{number}{tag}"
        for name, data in olds.items()
        if data is not None
    }
    # A zip is replaced in one step, so it can never be left torn.
    marking = old.sve is not None and not place.prefix and not marker.exists()
    try:
        for name, backup in backups.items():
            with staged_file(backup, olds[name] or b"") as copy:
                place.stamp_copy(name, copy)
        if marking:
            marker.touch(exist_ok=False)
        place.replace(news, olds)
    except BaseException as error:
        # Where the old pair could not be put back, its backups and the marker must stay.
        if (is_intact := pair.contents() == old) or isinstance(error, ChangedError):
            discard(*[marker] * marking, *(reversed(backups.values()) if is_intact else ()))
        raise
    discard(*[marker] * marking)
    return Written(files, list(reversed(backups.values())))
