"""Saving: into the place with the safe writer, or as files for the browser to download."""

import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from civtools.common.errors import CivError
from civtools.common.files import Written
from civtools.model.save import Save
from civtools.storage.finding import locate, pair_to_write
from civtools.storage.pair import Origin, Pair
from civtools.web.catalog import is_dropped
from civtools.web.open_game import OpenGame

SLOTS = range(10)


def slot_name(slot: int) -> str:
    """Give the name of the SVE in one of the game's slots. Any other number is an error."""
    return f"CIVIL{SLOTS.index(slot)}.SVE"


def slots_beside(game: OpenGame) -> dict[int, Pair]:
    """Find the slots beside a game's file that lie within the place."""
    folder = game.catalog.path(game.file).parent
    pairs = {slot: pair_to_write(folder / slot_name(slot)) for slot in SLOTS}
    return {slot: pair for slot, pair in pairs.items() if game.catalog.is_inside(pair)}


def write(game: OpenGame, slot: int | None, *, force: bool) -> Written:
    """Write over the game's own file, unless that has changed, or else into a slot beside it."""
    if is_dropped(game.file):
        raise CivError("a dropped save can only be downloaded", "bad-argument")
    save = game.save.copy()
    # With this origin, the writer refuses a file that holds another game by now.
    save.origin = Origin(locate(game.catalog.path(game.file)), game.stored_contents)
    if slot is None:
        return save.write_in_place()
    pair = slots_beside(game).get(slot)
    if pair is None:
        raise CivError("that slot lies outside the place that was opened", "bad-argument")
    return save.write(pair.path, force=force)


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


def bundle(game: OpenGame, name: str) -> dict[str, bytes]:
    """Put the game into a copy of the zip that it came from, if it came from one."""
    file = game.catalog.files().get(game.file)
    if file is None:
        return {}
    archive = next((parent for parent in file.parents if parent.is_file()), None)
    if archive is None:
        return {}

    save = game.save.copy()
    save.origin = None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, archive.name)
        shutil.copyfile(archive, copy)
        save.write(copy / file.relative_to(archive).with_name(name), force=True)
        return {archive.name: copy.read_bytes()}
