"""`get`: the value at a path."""

from pathlib import Path
from typing import Any

from civtools.common.errors import concerning
from civtools.model.loading import SaveLike, opened
from civtools.model.save import Save
from civtools.paths.tree import value_at
from civtools.storage.names import suffix_of


def get(save: SaveLike, path: str, *, raw: bool = False) -> Any:
    """Return the value at a path of a save, or of the file of another state.

    With a `*` in the path, that is a dict of the paths matched and their values. With `raw`,
    numbers are not turned into their names.
    """
    if isinstance(save, Save) or suffix_of(Path(save).name):
        with opened(save) as own:
            return value_at(own, path, raw=raw)
    # Imported only here, so that asking a save does not wait for the desync finder to load.
    from civtools.analysis.diff.save_state import SaveState, register_saves
    from civtools.desync.formats.registry import read_named

    register_saves()
    with concerning(save):
        state = read_named(Path(save))
        if isinstance(state, SaveState):
            return get(state.save, path, raw=raw)
        return state.get(path)
