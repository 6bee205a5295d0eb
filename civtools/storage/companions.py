"""The extra files that a remake keeps next to a save, under the same name."""

from dataclasses import replace
from pathlib import Path

from civtools.common.errors import error_context
from civtools.common.files import os_errors
from civtools.storage.names import PENDING, suffix_of
from civtools.storage.pair import SaveFiles
from civtools.storage.written import Written

_COPIED_SUFFIXES = (".hp",)
# Documents and exports often have a save's name too, but are not part of the game.
_DOCUMENT_SUFFIXES = (
    *(".txt", ".md", ".csv", ".tsv", ".json", ".htm", ".html", ".png", ".gif", ".jpg"),
    *(".zip", ".jsdos", ".civdraft", PENDING),
)


def copy_companions(source: SaveFiles, target: SaveFiles, written: Written) -> Written:
    """Copy a save's known companion files to its new name, and report any that stay behind."""
    # The source may have been deleted since it was loaded.
    if not source.place.on_disk(source.sve).exists() or source.is_same(target):
        return written
    # The remake's files belong to the SVE, even if a SAV has the same name.
    if source.map is None or target.map is None:
        return written
    files, left_behind = list(written.files), []
    for name in _companions(source):
        suffix = Path(name).suffix
        new_name = Path(target.sve).stem + suffix
        if suffix.lower() not in _COPIED_SUFFIXES:
            left_behind.append(source.place.path / name)
            continue
        data, existing = source.place.read(name), target.place.find(new_name)
        path = target.place.path / new_name
        if existing is None:
            with error_context(path), os_errors(path, "write it"), target.locked():
                target.place.replace({new_name: data}, {new_name: None})
            files.append(path)
        elif target.place.read(existing) != data:
            # It has no backup, so it is never replaced.
            left_behind.append(source.place.path / name)
    return replace(written, files=files, left_behind=tuple(left_behind))


def _companions(pair: SaveFiles) -> list[str]:
    stem = Path(pair.sve).stem.casefold()
    return [
        name
        for name in sorted(pair.place.names())
        if name.rpartition(".")[0].casefold() == stem
        and not suffix_of(name)
        and not name.lower().endswith(_DOCUMENT_SUFFIXES)
    ]
