"""Saving: into the place with the safe writer, or as files for the browser to download."""

import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from civtools.common.errors import CivError
from civtools.common.files import Written
from civtools.storage.finding import locate, pair_to_write
from civtools.storage.pair import Origin, Pair
from civtools.web.catalog import is_dropped
from civtools.web.open_game import OpenGame

SLOTS = range(10)


def slot_name(slot: int) -> str:
    return f"CIVIL{SLOTS.index(slot)}.SVE"


def targets(game: OpenGame) -> dict[int, Pair]:
    """Find the slots beside a game's file that lie within the place."""
    folder = game.shelf.path(game.file).parent
    pairs = {slot: pair_to_write(folder / slot_name(slot)) for slot in SLOTS}
    return {slot: pair for slot, pair in pairs.items() if game.shelf.is_inside(pair)}


def write(game: OpenGame, slot: int | None, *, force: bool) -> Written:
    """Write over the game's own file, unless that has changed, or else into a slot beside it."""
    if is_dropped(game.file):
        raise CivError("a dropped save can only be downloaded", "bad-argument")
    save = game.save.copy()
    save.origin = Origin(locate(game.shelf.path(game.file)), game.stored_contents)
    if slot is None:
        return save.write_in_place()
    if not (pair := targets(game).get(slot)):
        raise CivError("that slot lies outside the place that was opened", "bad-argument")
    return save.write(pair.path, force=force)


def pair_files(game: OpenGame, name: str) -> dict[str, bytes]:
    pair = {name: game.save.sve_bytes(), f"{Path(name).stem}.MAP": game.save.map_bytes()}
    return {file: data for file, data in pair.items() if data is not None}


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def bundle(game: OpenGame, name: str) -> dict[str, bytes]:
    """Put the game into a copy of the zip that it came from, if it came from one."""
    file = game.shelf.files().get(game.file)
    archive = next((each for each in file.parents if each.is_file()), None) if file else None
    if not (file and archive):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        copy, save = Path(shutil.copyfile(archive, Path(folder, archive.name))), game.save.copy()
        save.origin = None
        save.write(copy / file.relative_to(archive).with_name(name), force=True)
        return {archive.name: copy.read_bytes()}
