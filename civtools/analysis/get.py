"""`get`: the value at a path."""

from pathlib import Path
from typing import Any

from civtools.common.errors import error_context
from civtools.model.paths.tree import value_at
from civtools.save import Save, SaveLike, opened
from civtools.storage.discovery import is_part_of_a_save


def get(save: SaveLike, path: str, *, raw: bool = False, format: str | None = None) -> Any:
    """Return the value at a path of a save, or of the file of another state.

    With a `*` in the path, that is a dict of the paths matched and their values. With `raw`,
    numbers are not turned into their names. `format` names the file's format, as for `diff`.
    """
    if isinstance(save, Save) or (format is None and is_part_of_a_save(Path(save))):
        with opened(save) as own:
            return value_at(own, path, raw=raw)
    # Imported only here, so that asking a save does not wait for the desync finder to load.
    from civtools.analysis.diff.save_state import SaveState, register_saves
    from civtools.desync.formats.registry import read_named
    from civtools.desync.options import CompareOptions

    register_saves()
    with error_context(save):
        state = read_named(Path(save), CompareOptions(format=format))
        if isinstance(state, SaveState):
            return get(state.save, path, raw=raw)
        return state.get(path)
