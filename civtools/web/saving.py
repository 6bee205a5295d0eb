"""Saving: the places that a game can go, writing it there, and packing it for a download."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from civformats.sav import proposed_name
from civtools.analysis.listing import is_same_game
from civtools.common.errors import CivError
from civtools.save import Save, load_quietly
from civtools.storage.companions import copy_companions
from civtools.storage.discovery import pair_to_write, zip_around
from civtools.storage.names import is_autosave, is_loadable
from civtools.storage.pair import Contents, Origin, SaveFiles, read_pair
from civtools.storage.places import ListedFolder
from civtools.storage.written import Written
from civtools.web.catalog import NEW_GAME, is_backup_key, is_dropped, summary_of
from civtools.web.open_game import OpenGame
from civtools.web.protocol import Destination, Overwrite, OverwriteKind

# In the list of slots, this number stands for the file that the game came from.
OWN_FILE = -1
# The Windows game has no slots. This one stands for the name that it proposes.
_PROPOSED_FILE = 10
_SLOTS = range(10)
_FREE = Contents(sve=None, map=None)


class Target(NamedTuple):
    """A name to save under. It has no `pair` if the editor cannot see what is there."""

    slot: int
    name: str
    pair: SaveFiles | None
    contents: Contents

    @property
    def is_free(self) -> bool:
        """Whether no file has this name, as far as the editor can see."""
        return self.contents == _FREE

    @property
    def occupant(self) -> str:
        """A few words on what is saved there."""
        return summary_of(self.contents)

    @property
    def label(self) -> str:
        """Its entry in the list of slots."""
        label = Path(self.name).stem if self.slot in _SLOTS else self.name
        if self.pair is not None:
            label += f": {self.occupant}"
        if self.slot == OWN_FILE:
            label += " (original file)"
        elif is_autosave(self.name):
            label += " (autosave)"
        return label

    @property
    def destination(self) -> Destination:
        """The request to save here, which can replace only the files that are here now."""
        slot = None if self.slot == OWN_FILE else self.slot
        return {"slot": slot, "replaces": _checksum_of(self.contents)}


def targets_for(game: OpenGame) -> dict[int, Target]:
    """Return the places to save to: the game's own file, and the slots of its edition."""
    targets = {}
    own = _own_pair(game)
    if own or is_dropped(game.file):
        targets[OWN_FILE] = _target(OWN_FILE, own.sve if own else Path(game.title).name, own)
    pairs = _slots_beside(game)
    for slot, name in slot_names(game.save).items():
        if slot in pairs or own is None or is_dropped(game.file):
            targets[slot] = _target(slot, name, pairs.get(slot))
    if _PROPOSED_FILE in targets and OWN_FILE in targets:
        proposed = targets.pop(_PROPOSED_FILE)
        if proposed.name.casefold() != targets[OWN_FILE].name.casefold():
            return {_PROPOSED_FILE: proposed, **targets}
    return targets


def _target(slot: int, name: str, pair: SaveFiles | None) -> Target:
    return Target(slot, name, pair, pair.contents() if pair else _FREE)


def suggested_slot(game: OpenGame, targets: dict[int, Target]) -> int | None:
    """Return a slot that Civilization loads and never overwrites, and that has no other game."""
    if is_backup_key(game.file) and OWN_FILE in targets:
        # Restoring a backup is meant to replace its original, which is backed up in turn.
        return OWN_FILE
    for slot, target in targets.items():
        is_available = target.is_free or (slot == OWN_FILE and overwrite_of(game) is None)
        if is_available and is_loadable(target.name) and not is_autosave(target.name):
            return slot
    is_only_target = list(targets) == [OWN_FILE] and not is_dropped(game.file)
    return OWN_FILE if is_only_target else None


def slot_names(save: Save) -> dict[int, str]:
    """Return the names under which a save's own game would store it, by slot."""
    if save.is_windows:
        player = save.civs.get(save.game.human)
        return {_PROPOSED_FILE: proposed_name(player.leader if player else "", save.game.year)}
    return {slot: f"CIVIL{slot}.SVE" for slot in _SLOTS}


def files_to_play(save: Save) -> dict[str, bytes]:
    """Return a save's files, under the first name that its game would use."""
    return pair_files(save, next(iter(slot_names(save).values())))


def _own_pair(game: OpenGame) -> SaveFiles | None:
    """Return the files that a game is saved to by default, even if they are gone."""
    file = game.catalog.location(game.file)
    if file is None or game.file == NEW_GAME:
        return None
    pair = pair_to_write(file)
    if is_backup_key(game.file) and not (
        pair.place.find(pair.sve) and game.catalog.is_inside(pair)
    ):
        return None
    return pair


def _slots_beside(game: OpenGame) -> dict[int, SaveFiles]:
    """Return the slots that the editor can see: those next to a game's file, or dropped ones."""
    file, drops = game.catalog.location(game.file), game.catalog.drops
    names = slot_names(game.save)
    if file is None or (is_dropped(game.file) and not drops.is_in_folder(file)):
        dropped = {slot: drops.last_named(name) for slot, name in names.items()}
        return {slot: pair_to_write(each) for slot, each in dropped.items() if each}
    if file.parent.is_dir():
        folder = ListedFolder(file.parent)
        pairs = {slot: SaveFiles.at(folder, name) for slot, name in names.items()}
    else:
        pairs = {slot: pair_to_write(file.parent / name) for slot, name in names.items()}
    if is_dropped(game.file):
        return pairs
    return {slot: pair for slot, pair in pairs.items() if game.catalog.is_inside(pair)}


def overwrite_of(game: OpenGame) -> Overwrite | None:
    """Return what has replaced a game in its own file, or in a newer copy of that, if anything."""
    own = None if is_backup_key(game.file) else _own_pair(game)
    if own is None or not own.place.find(own.sve):
        return None
    kind: OverwriteKind = "other game"
    try:
        if game.is_stored_in(read_pair(own)):
            return None
        if is_same_game(game.stored, load_quietly(own.path)):
            kind = "same game"
    except CivError:
        kind = "unreadable"
    return {"file": game.catalog.key_of(own.path) or game.file, "kind": kind}


def is_overwritten(game: OpenGame, pair: SaveFiles, contents: Contents) -> bool:
    """Return whether `pair` is a game's own file on disk, and now has other `contents`."""
    own = _own_pair(game)
    is_own_file = own is not None and own.path == pair.path and game.file.startswith("./")
    return is_own_file and contents != _FREE and not game.is_stored_in(contents)


def _checksum_of(contents: Contents) -> str:
    return "" if contents == _FREE else hashlib.sha256(repr(contents).encode()).hexdigest()


def write(game: OpenGame, to: Destination) -> Written:
    """Write a game to a slot, or else to its own file.

    The destination must still contain exactly what the user was shown. If it is the game's own
    file, it must also still contain the save that the edits were made on.
    """
    own = _own_pair(game)
    pair = own if to["slot"] is None else _slots_beside(game).get(to["slot"])
    if pair is None:
        raise CivError("that slot is outside the folder or zip that was opened", "bad-argument")
    # The slots come from a listing of the folder, which may be out of date by now.
    pair = pair_to_write(pair.path)
    contents = read_pair(pair)
    if is_overwritten(game, pair, contents) or _checksum_of(contents) != to["replaces"]:
        raise CivError(f"another game has just been saved as {pair.sve}", "changed")
    save = game.save.copy()
    # With this origin, the writer also refuses if another game arrives after the check above.
    save.origin = Origin(pair, contents)
    written = save.write(pair.path, force=True)
    return copy_companions(own, pair, written) if own else written


def pair_files(save: Save, name: str) -> dict[str, bytes]:
    """Return a save's files by name, where `name` is that of the SVE or SAV."""
    files = {name: save.sve_bytes()}
    map_bytes = save.map_bytes()
    if map_bytes is not None:
        files[f"{Path(name).stem}.MAP"] = map_bytes
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip that contains some files."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def bundle(game: OpenGame, pair: SaveFiles) -> tuple[str, bytes]:
    """Return the name and bytes of a copy of the zip around `pair`, with the game saved there."""
    archive = zip_around(pair.path)
    assert archive is not None
    save = game.save.copy()
    save.origin = None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, archive.name)
        shutil.copyfile(archive, copy)
        save.write(copy / pair.path.relative_to(archive), force=True)
        return archive.name, copy.read_bytes()
