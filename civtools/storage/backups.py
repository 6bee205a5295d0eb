"""Naming a save's backups, and finding the newest."""

from pathlib import Path

from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.storage.names import BackupName
from civtools.storage.pair import SaveFiles

# FAT drives and zips store modification times with a resolution of two seconds.
_SAME_MOMENT = 2.0
# In seconds. Copying a small file takes less time than this, and writing a save takes more.
_ONE_COPY = 0.01


def new_backup_paths(pair: SaveFiles, ending: str = "") -> dict[str, Path]:
    """Return new backup paths for both files of a save, numbered above all existing ones."""
    place = pair.place
    backups = place.backups_of(*pair.names)
    number = max((backup.number for backup in backups), default=0) + 1
    name_of = place.full_name if place.namesakes(pair.sve) else place.short_name
    return {name: place.home / f"{name_of(name)}.bak{number}{ending}" for name in pair.names}


def newest_backup(pair: SaveFiles) -> Path | None:
    """Return the SVE backup from before the last write. Raise an error if that is ambiguous."""
    place = pair.place
    own_names = {place.short_name(pair.sve), place.full_name(pair.sve)}
    namesakes = set(place.namesakes(pair.sve))
    candidates = [
        backup
        for backup in place.backups_of(pair.sve)
        if not backup.is_undone and not _belongs_to_namesake(pair, backup, namesakes)
    ]
    if not candidates:
        return None
    newest = _newest_of(pair, candidates)
    if namesakes and newest.original not in own_names - namesakes:
        cause = f"{newest.name} may be the backup of another save with nearly the same name"
        raise CivError(cause, "which-backup")
    return place.home / newest.name


def _belongs_to_namesake(pair: SaveFiles, backup: BackupName, namesakes: set[str]) -> bool:
    """Return whether a backup's name matches only another save with a similar name."""
    short, full = pair.place.short_name(pair.sve), pair.place.full_name(pair.sve)
    if not namesakes or backup.original in (short, full):
        return False
    has_full_name = backup.original.casefold() != short.casefold()
    return has_full_name or backup.original in namesakes


def _newest_of(pair: SaveFiles, backups: list[BackupName]) -> BackupName:
    """Return the backup that was created last.

    Normally it has the highest number, but release 0.1.0 reused the numbers of deleted backups. The
    modification time is not enough either, because a backup keeps that of the original save. If the
    two disagree, the file's ctime decides.
    """
    status = {backup: (pair.place.home / backup.name).stat() for backup in backups}
    by_number = backups[-1]
    by_date = max(backups, key=lambda backup: status[backup].st_mtime_ns)
    if status[by_date].st_mtime_ns == status[by_number].st_mtime_ns:
        return by_number
    made_last = max(backups, key=lambda backup: (status[backup].st_ctime_ns, backup.number))
    gap = status[by_date].st_mtime - status[by_number].st_mtime
    if gap < _SAME_MOMENT:
        # Copying a folder can give its files new times, almost at once and in any order.
        is_from_write = gap > _ONE_COPY and _was_made_by_last_write(pair, status[by_date].st_mtime)
        return by_date if is_from_write else by_number
    if made_last in (by_number, by_date) and not _was_copied_here(pair):
        return made_last
    names = join_and([by_number.name, by_date.name], "or")
    raise CivError(f"cannot determine the newest backup: it may be {names}", "which-backup")


def _was_made_by_last_write(pair: SaveFiles, date: float) -> bool:
    """Return whether a backup's time is between the writing and the renaming of a save's file."""
    files = (pair.place.on_disk(name) for name in pair.names)
    all_status = [file.stat() for file in files if file.exists()]
    return any(status.st_mtime <= date <= status.st_ctime for status in all_status)


def _was_copied_here(pair: SaveFiles) -> bool:
    """Return whether a save arrived in its folder after its last write, as in a copied folder."""
    file = pair.place.on_disk(pair.sve)
    if not file.exists():
        return True
    status = file.stat()
    return status.st_ctime - status.st_mtime > _SAME_MOMENT
