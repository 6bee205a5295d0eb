"""`diff`: what differs between two saves or other states."""

import os
from collections.abc import Sequence
from typing import Unpack

from civtools.analysis.diff.save_state import SaveState, register_saves
from civtools.changes.diff import Diff
from civtools.common.errors import CivError
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.registry import name_or_value_as_state
from civtools.desync.formats.state import State
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


def diff(
    old: object,
    new: object,
    ignore: Ignored = (),
    *,
    only: Sequence[str] = (),
    civ: Sequence[str | int] = (),
    **keywords: Unpack[CompareKeywords],
) -> Diff:
    """Return what differs. Each side is a file name, a `Save`, bytes, an open file or data.

    For saves, `only` selects paths, and `civ` selects what belongs to some civs.
    """
    register_saves()
    options = CompareOptions.of_call(diff, ignore, keywords)
    old_state = name_or_value_as_state(old, options)
    new_state = name_or_value_as_state(new, options)
    if not (options.format or any(path.startswith("bytes.") for path in options.ignore)):
        old_save, new_save = _as_save(old, old_state), _as_save(new, new_state)
        if old_save and new_save:
            old_state, new_state = old_save, new_save
    if isinstance(old_state, SaveState):
        _require_save_if_file(new, new_state)
    elif isinstance(new_state, SaveState):
        _require_save_if_file(old, old_state)
    if not only and not civ:
        return old_state.diff(new_state, options)
    if not (isinstance(old_state, SaveState) and isinstance(new_state, SaveState)):
        cause = "paths and civs can be selected only in Civilization saves"
        raise CivError(cause, "bad-argument", hint="ignore the other paths instead")
    # Comparing other games' states should not wait for the save model to be imported.
    from civtools.analysis.diff.selection import Selection

    selection = Selection(old_state.save, new_state.save, only, civ)
    return selection.narrow(old_state.diff(new_state, options))


def _as_save(given: object, state: State) -> SaveState | None:
    """Return a side as a save if it is one, or if it is an SVE's bytes without a file name."""
    if (
        isinstance(state, BytesState)
        and not state.frame
        and not isinstance(given, str | os.PathLike)
    ):
        return SaveState.from_sve(state.data)
    return state if isinstance(state, SaveState) else None


def _require_save_if_file(given: object, state: State) -> None:
    if isinstance(given, str | os.PathLike) and not isinstance(state, SaveState):
        cause = "not a Civilization save (.SVE, .MAP or .SAV), as the other side is"
        raise CivError(cause, "bad-format", file=given)
