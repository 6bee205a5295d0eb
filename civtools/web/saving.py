"""Saving: into the place with the safe writer, or as files for the browser to download."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from civtools.common.errors import CivError
from civtools.save import Save
from civtools.storage.companions import copy_companions
from civtools.storage.discovery import pair_to_write, zip_around
from civtools.storage.pair import Contents, Origin, SaveFiles, read_pair
from civtools.storage.places import ListedFolder
from civtools.storage.written import Written
from civtools.web.catalog import has_own_file, is_dropped
from civtools.web.open_game import OpenGame

SLOTS = range(10)
FREE = Contents(sve=None, map=None)


def slot_name(slot: int) -> str:
    """Give the name of the SVE in one of the game's slots. Any other number is an error."""
    return f"CIVIL{SLOTS.index(slot)}.SVE"


def own_pair(game: OpenGame) -> SaveFiles | None:
    """Find the pair that a game came from, if it can be written, also where it is gone."""
    file = game.catalog.location(game.file)
    if file is None or not has_own_file(game.file):
        return None
    if is_dropped(game.file) and not zip_around(file):
        return None
    return pair_to_write(file)


def slots_beside(game: OpenGame) -> dict[int, SaveFiles]:
    """Find the slots beside a game's file that lie in the place, or in a dropped zip."""
    file = game.catalog.location(game.file)
    if file is None or (is_dropped(game.file) and not zip_around(file)):
        return {}
    if file.parent.is_dir():
        folder = ListedFolder(file.parent)
        pairs = {slot: SaveFiles.at(folder, slot_name(slot)) for slot in SLOTS}
    else:
        pairs = {slot: pair_to_write(file.parent / slot_name(slot)) for slot in SLOTS}
    if is_dropped(game.file):
        return pairs
    return {slot: pair for slot, pair in pairs.items() if game.catalog.is_inside(pair)}


def checksum_of(contents: Contents) -> str:
    """Sum up what a pair holds. A free one gives an empty text."""
    if contents == FREE:
        return ""
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def write(game: OpenGame, slot: int | None, replaces: str) -> Written:
    """Write a game into a slot, or else into its own file.

    That must hold just what the user was shown, which has the checksum `replaces`. The game's own
    file must also still hold the game that the edits were made on.
    """
    own = own_pair(game)
    pair = own if slot is None else slots_beside(game).get(slot)
    if pair is None:
        raise CivError("that lies outside the place that was opened", "bad-argument")
    # The slots go by a listing of the folder, which may be out of date by now.
    pair = pair_to_write(pair.path)
    contents = read_pair(pair)
    is_own_file = own is not None and own.path == pair.path and not is_dropped(game.file)
    is_newer_game = is_own_file and contents != FREE and not game.is_stored_in(contents)
    if is_newer_game or checksum_of(contents) != replaces:
        raise CivError(f"another game has just been saved as {pair.sve}", "changed")
    save = game.save.copy()
    # With this origin, the writer refuses a game that arrives even now.
    save.origin = Origin(pair, contents)
    written = save.write(pair.path, force=True)
    return copy_companions(own, pair, written) if own else written


def pair_files(save: Save, name: str) -> dict[str, bytes]:
    """Give a save's files by their names, of which the SVE's is `name`."""
    files = {name: save.sve_bytes()}
    map_bytes = save.map_bytes()
    if map_bytes is not None:
        files[f"{Path(name).stem}.MAP"] = map_bytes
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    """Pack files into a zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def bundle(game: OpenGame, pair: SaveFiles) -> dict[str, bytes]:
    """Put a game into a copy of the zip that a pair lies in, and give that by its name."""
    archive = zip_around(pair.path)
    assert archive is not None
    save = game.save.copy()
    save.origin = None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, archive.name)
        shutil.copyfile(archive, copy)
        save.write(copy / pair.path.relative_to(archive), force=True)
        return {archive.name: copy.read_bytes()}
