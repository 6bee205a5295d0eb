"""`diff`: what differs between two saves or other states."""

import os
from typing import Unpack

from civtools.analysis.diff.save_state import SaveState, register_saves
from civtools.common.errors import CivError
from civtools.desync.diff.changes import Diff
from civtools.desync.formats.registry import name_or_value_as_state
from civtools.desync.formats.state import State
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


def diff(
    old: object, new: object, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Diff:
    """Find what differs. Each side is a file name, a `Save`, bytes, or a game's data."""
    register_saves()
    options = CompareOptions.of_call(diff, ignore, keywords)
    old_state = name_or_value_as_state(old, options)
    new_state = name_or_value_as_state(new, options)
    if isinstance(old_state, SaveState):
        _require_save_if_file(new, new_state)
    elif isinstance(new_state, SaveState):
        _require_save_if_file(old, old_state)
    return old_state.diff(new_state, options)


def _require_save_if_file(given: object, state: State) -> None:
    if isinstance(given, str | os.PathLike) and not isinstance(state, SaveState):
        cause = "not a Civilization save (.SVE or .MAP), as the other side is"
        raise CivError(cause, "bad-format", file=given)
