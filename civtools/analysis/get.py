"""The value at a path, and its text form."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from civtools.common.errors import error_context
from civtools.model.paths.tree import value_at
from civtools.output.document import Document, Headline, Preformatted, code
from civtools.save import Save, SaveLike, opened
from civtools.storage.discovery import is_part_of_a_save


def get(
    save: SaveLike, path: str | Sequence[str], *, raw: bool = False, format: str | None = None
) -> Any:
    """Return the value at a path in a save or another state file.

    For a path with `*`, return a dict of the matching paths and their values. For a list of paths,
    return a dict with the value of each. With `raw`, return stored numbers instead of their names.
    `format` names the file's format, as for `diff`.
    """
    if isinstance(save, Save) or (format is None and is_part_of_a_save(Path(save))):
        with opened(save) as own:
            return _each_path(partial(value_at, own, raw=raw), path)
    # The desync finder is slow to import, and reading a save does not need it.
    from civtools.analysis.diff.save_state import SaveState, register_saves
    from civtools.desync.formats.registry import read_named
    from civtools.desync.options import CompareOptions

    register_saves()
    with error_context(save):
        state = read_named(Path(save), CompareOptions(format=format))
        if isinstance(state, SaveState):
            return get(state.save, path, raw=raw)
        return _each_path(state.get, path)


def _each_path(read: Callable[[str], Any], path: str | Sequence[str]) -> Any:
    return read(path) if isinstance(path, str) else {each: read(each) for each in path}


def value_document(path: str, value: Any) -> Document:
    """Yield a value under its path."""
    yield Headline(code(path))
    yield Preformatted(value_lines(value))


def value_lines(value: Any) -> Iterator[str]:
    """Yield a value as lines that a script can read. Nested values are indented under their key."""
    if _fits_one_line(value):
        yield _one_line(value)
        return
    if isinstance(value, list):
        value = dict(enumerate(value))
    for key, item in value.items():
        if _fits_one_line(item):
            yield f"{key}: {_one_line(item)}"
        else:
            yield f"{key}:"
            for line in value_lines(item):
                yield f"  {line}"


def _fits_one_line(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    if isinstance(value, dict):
        return not value
    return True


def _one_line(value: Any) -> str:
    if isinstance(value, list | dict):
        return ", ".join(_one_line(item) for item in value) or "none"
    if isinstance(value, str):
        return value
    return json.dumps(value)
