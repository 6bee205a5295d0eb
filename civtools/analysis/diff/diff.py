"""`diff`: what differs between two saves or other states."""

import io
import os
from typing import Unpack

from civtools.analysis.diff.save_state import SaveState, register_saves
from civtools.changes.diff import Diff
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.registry import name_or_value_as_state
from civtools.desync.formats.state import State
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


def diff(
    old: object, new: object, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Diff:
    """Return what differs. Each side is a file name, a `Save`, bytes, an open file or data."""
    register_saves()
    options = CompareOptions.of_call(diff, ignore, keywords)
    old, new = _read_if_open(old), _read_if_open(new)
    if isinstance(old, bytes | bytearray) or isinstance(new, bytes | bytearray):
        old, new = _as_saves(old, new, options)
    old_state = name_or_value_as_state(old, options)
    new_state = name_or_value_as_state(new, options)
    if isinstance(old_state, SaveState):
        _require_save_if_file(new, new_state)
    elif isinstance(new_state, SaveState):
        _require_save_if_file(old, old_state)
    return old_state.diff(new_state, options)


def _read_if_open(side: object) -> object:
    if isinstance(side, io.TextIOBase):
        raise CivError("the file is open in text mode", "bad-argument", hint="use mode 'rb'")
    if not isinstance(side, io.BufferedIOBase | io.RawIOBase):
        return side
    return side.read(limits.BINARY_STATE_BYTES + 1)


def _as_saves(old: object, new: object, options: CompareOptions) -> tuple[object, object]:
    """Return the bytes of an SVE as a save, if the other side is a save too."""
    if options.format or any(path.startswith("bytes.") for path in options.ignore):
        return old, new
    before, after = (
        SaveState.from_sve(side)
        if isinstance(side, bytes | bytearray)
        else name_or_value_as_state(side, options)
        for side in (old, new)
    )
    if isinstance(before, SaveState) and isinstance(after, SaveState):
        return before, after
    return old, new


def _require_save_if_file(given: object, state: State) -> None:
    if isinstance(given, str | os.PathLike) and not isinstance(state, SaveState):
        cause = "not a Civilization save (.SVE or .MAP), as the other side is"
        raise CivError(cause, "bad-format", file=given)
