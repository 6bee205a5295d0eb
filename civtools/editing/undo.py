"""Restoring a save from a backup."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from civtools.common.errors import CivError, FileName
from civtools.common.files import discard
from civtools.common.results import to_jsonable
from civtools.common.wording import join_and
from civtools.output.document import Document, Headline, Notice
from civtools.output.result import Result, view
from civtools.save import Save, SaveLike
from civtools.storage.backups import newest_backup
from civtools.storage.discovery import locate, pair_to_write, zip_around
from civtools.storage.names import is_backup
from civtools.storage.pair import Contents, SaveFiles
from civtools.storage.writer import remove_marker, restore_pair, writing
from civtools.validation.finding import Finding
from civtools.validation.verify import find_faults


@dataclass(frozen=True)
class Undone(Result):
    """The restored files, the backup they came from, and the backups of the replaced game."""

    restored: list[Path]
    source: Path
    backups: list[Path]
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the file names and notes as JSON data."""
        return {name: to_jsonable(value) for name, value in vars(self).items()}


@view
def _undone(undone: Undone) -> Document:
    if undone.restored:
        yield Headline(f"Restored {join_and(undone.restored)} from {undone.source.name}.")
    else:
        yield Headline(f"Removed {undone.source.name}. The save was not changed.")
    yield from map(Notice, undone.notes)
    if undone.restored and undone.backups:
        yield Notice(f"The replaced game is kept as {join_and(undone.backups)}.", "")


def undo(save: SaveLike, backup: FileName | None = None) -> Undone:
    """Restore a save to its state before the last write. Call it again to go further back.

    `backup` names a backup to copy instead of the newest. This also recovers a save whose write was
    interrupted. The replaced game is kept.
    """
    file = save.path if isinstance(save, Save) else Path(save)
    if file is None or is_backup(file.name):
        raise CivError("name the save itself, not a backup", "bad-argument", file=file)
    pair = _find_pair(file)
    with writing(pair):
        if backup is None:
            return _restore_newest(pair)
        return _restore_named(pair, Path(backup))


def _restore_newest(pair: SaveFiles) -> Undone:
    """Move the newest backup into place, so that the next undo goes further back."""
    is_interrupted = pair.is_interrupted()
    if pair.marker.exists() and not is_interrupted:
        note = "The slot was saved again after the interrupted write, so there is nothing to undo."
        return _clear_marker(pair, note)
    newest = newest_backup(pair)
    if newest is None and is_interrupted:
        note = "There is no backup. Check the save: its SVE and MAP may not belong together."
        return _clear_marker(pair, note)
    if newest is None:
        raise CivError("there is no backup to restore", "no-such-file")

    backup = locate(newest)
    contents, notes = _contents_to_restore(pair, backup)
    damage = _new_damage(pair, contents)
    if damage:
        cause = f"its newest backup, {backup.sve}, is damaged and was not restored: {damage}"
        raise CivError(cause, "which-backup")
    written = restore_pair(pair, contents)
    # The SVE goes first, because a MAP on its own does not count as a backup.
    discard(*backup.paths)
    if not written.changed:
        notes.append("The save already matched this backup. Undo again to go further back.")
    return Undone(written.files, backup.path, written.backups, tuple(notes))


def _restore_named(pair: SaveFiles, file: Path) -> Undone:
    """Copy a backup that the user named into place. The backup itself is kept."""
    if not is_backup(file.name) or zip_around(file):
        raise CivError("not a backup: its name must end like .SVE.bak1", "bad-name", file=file)
    backup = locate(file)
    if (backup.map is None) != (pair.map is None):
        cause = "a DOS save and a Windows save cannot replace each other"
        raise CivError(cause, "which-backup", file=file, hint="convert it instead")
    contents, notes = _contents_to_restore(pair, backup)
    if damage := _new_damage(pair, contents):
        notes.append(f"Warning: this backup is damaged: {damage}.")
    written = restore_pair(pair, contents)
    return Undone(written.files, backup.path, written.backups, tuple(notes))


def _clear_marker(pair: SaveFiles, note: str) -> Undone:
    kept = remove_marker(pair)
    notes = [note]
    if kept:
        notes.append(f"The SVE that was being written is kept as {join_and(kept)}.")
    return Undone([], pair.marker, kept, tuple(notes))


def _contents_to_restore(pair: SaveFiles, backup: SaveFiles) -> tuple[Contents, list[str]]:
    """Return a backup's contents, with the save's own MAP if the backup has none, and any notes."""
    contents, current = backup.contents(), pair.contents()
    if contents.map is not None or current.map is None:
        return contents, []
    combined = contents._replace(map=current.map)
    mismatches = _new_findings(combined, contents, current)
    if mismatches:
        cause = (
            f"{backup.sve} has no MAP, and {pair.map} does not match it: {mismatches[0].message}. "
            f"Put {backup.map} back, or move {pair.map} away to restore only the SVE"
        )
        raise CivError(cause, "missing-map")
    return combined, [f"The backup has no MAP, so {pair.map} was kept."]


def _new_damage(pair: SaveFiles, backup: Contents) -> str | None:
    """Describe damage in a backup that the save does not have, or return None."""
    current = pair.contents()
    if _load_error(current) or (pair.is_interrupted() and not _load_error(backup)):
        return None
    errors = [each for each in _new_findings(backup, current) if each.severity == "error"]
    if errors:
        return errors[0].message
    return _load_error(backup)


def _new_findings(contents: Contents, *baselines: Contents) -> list[Finding]:
    """Return the errors and warnings of a save that none of the baselines has."""
    known = {each.key for other in baselines for each in _findings(other)}
    return [each for each in _findings(contents) if each.key not in known]


def _findings(contents: Contents) -> list[Finding]:
    if _load_error(contents):
        return []
    save = Save.from_bytes(contents.sve or b"", contents.map)
    return [finding for finding in find_faults(save) if finding.severity != "note"]


def _load_error(contents: Contents) -> str | None:
    """Return the reason why an SVE cannot be opened, or None if it can."""
    if not contents.sve:
        return "it is empty"
    try:
        Save.from_bytes(contents.sve)
    except CivError as error:
        return error.cause
    return None


def _find_pair(file: Path) -> SaveFiles:
    """Return where a save is, or where it was if only its backups are left."""
    try:
        return locate(file)
    except CivError as error:
        if error.code != "no-such-file":
            raise
        return pair_to_write(file)
