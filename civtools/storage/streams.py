"""Reading a save from bytes or from an open file."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from civtools.common import limits
from civtools.common.arguments import BinaryFile, BytesLike, wrong_type
from civtools.common.errors import CivError
from civtools.common.files import read_file
from civtools.common.wording import join_some
from civtools.storage.discovery import ZIP_SIGNATURES, save_files_in
from civtools.storage.names import is_main_file, possible_partners, suffix_of
from civtools.storage.pair import Contents
from civtools.storage.zip_index import Archive

Binary = BytesLike | BinaryFile


def path_of_open_file(file: object) -> Path | None:
    """Return the path of an open save file, if its name still leads to it and it is unread."""
    # Other streams have names too, such as that of a zip's member or of an upload.
    if not isinstance(file, io.BufferedReader | io.BufferedRandom | io.FileIO):
        return None
    with suppress(OSError, ValueError, TypeError, AttributeError):
        path = Path(os.fsdecode(file.name))
        is_same_file = os.path.samestat(os.fstat(file.fileno()), path.stat())
        if is_same_file and suffix_of(path.name) and file.readable() and file.tell() == 0:
            return path
    return None


def read_source(source: object, subject: str) -> bytes:
    """Return the contents of bytes, an open file or a named file. `subject` is for errors."""
    if isinstance(source, str | os.PathLike):
        return read_file(Path(source), limits.SAVE_FILE_BYTES)
    if isinstance(source, BytesLike):
        source = io.BytesIO(source)
    if not isinstance(source, BinaryFile):
        raise wrong_type(subject, "a file name, bytes or a binary file object", source)
    return _read_stream(source)


def _read_stream(file: Any) -> bytes:
    data, limit = bytearray(), limits.SAVE_FILE_BYTES
    try:
        if isinstance(file, io.TextIOBase) or isinstance(file.read(0), str):
            raise CivError(
                "the file is open in text mode", "bad-argument", hint="open it with mode 'rb'"
            )
        # A pipe or a socket can return fewer bytes than were requested.
        while len(data) <= limit and (piece := file.read(min(limits.MIB, limit + 1 - len(data)))):
            data += piece
            if data.startswith(ZIP_SIGNATURES):
                limit = limits.ZIP_BYTES
    except (OSError, ValueError, EOFError) as error:
        raise CivError(f"could not read the file object: {error}", "io-error") from error
    if len(data) > limit:
        raise CivError(f"the file is too large: the limit is {limit:,} bytes", "too-large")
    return bytes(data)


def read_contents(source: object, subject: str) -> Contents:
    """Return the files of a save from the contents of its SVE or SAV, or of a zip with one save."""
    data = read_source(source, subject)
    if data.startswith(ZIP_SIGNATURES):
        return _only_save_in(Archive(data))
    return Contents(data, None)


def _only_save_in(archive: Archive) -> Contents:
    saves = [file for file in save_files_in(archive) if is_main_file(file[-1])]
    if not saves:
        raise CivError("the zip has no saves in it", "no-such-file")
    if len(saves) > 1:
        names = join_some("/".join(file) for file in saves)
        cause = f"the zip has several saves ({names})"
        raise CivError(cause, "bad-name", hint="load one by its path, as in a.zip/CIVIL0.SVE")
    folder, name = saves[0][:-1], saves[0][-1]
    found = (archive.names_like(folder, partner) for partner in possible_partners(name))
    maps = next(filter(None, found), [])
    if len(maps) > 1:
        raise CivError(
            f"the zip has several MAP files for {name}", "bad-name", hint="remove all but one"
        )
    return Contents(archive.read(saves[0]), archive.read((*folder, maps[0])) if maps else None)
