"""The diff of two states of any kind."""

from collections.abc import Iterable

from civtools.common.path_syntax import ROOT
from civtools.desync.diff.binary import diff_bytes
from civtools.desync.diff.changes import Change, Diff
from civtools.desync.diff.documents import diff_documents
from civtools.desync.diff.hints import find_hints
from civtools.desync.formats.jsondata import collector_paused
from civtools.desync.formats.state import (
    BytesState,
    IgnoredPaths,
    JsonState,
    SaveState,
    State,
    as_state,
    normal_paths,
)
from civtools.jobs.diff.saves import diff_saves
from civtools.model.save import Save


@collector_paused()
def diff(old: object, new: object, ignore: Iterable[str] = ()) -> Diff:
    """Each side is a `Save`, a `Path`, bytes, or anything that JSON can hold."""
    a, b, ignored = as_state(old), as_state(new), normal_paths(ignore)
    found = _diff_states(a, b, ignored)
    idle = [
        f"The ignored path {path} matches nothing."
        for path in ignored
        if not (a.has(path) or b.has(path))
    ]
    return Diff(found.changes, list(find_hints(found)), [*found.notes, *idle])


def _diff_states(old: State, new: State, ignored: IgnoredPaths) -> Diff:
    if isinstance(old, SaveState) and isinstance(new, SaveState):
        return diff_saves(*_level_ignored(old, new, ignored))
    if isinstance(old, JsonState) and isinstance(new, JsonState):
        return Diff(diff_documents(old.visible(ignored), new.visible(ignored)))
    before, after = old.canonical(ignored), new.canonical(ignored)
    if isinstance(old, BytesState) and isinstance(new, BytesState):
        return Diff(diff_bytes(before, after))
    text = f"the states are of different kinds: {old.kind} and {new.kind}"
    return Diff([Change(ROOT, "changed", old.kind, new.kind, text)] if before != after else [])


def _level_ignored(old: SaveState, new: SaveState, ignored: IgnoredPaths) -> tuple[Save, Save]:
    """Copies that agree on the ignored bits.

    The canonical form has zeros there. These have the old save's values, which compares the same
    and keeps names and owners readable.
    """
    if not ignored:
        return old.save, new.save
    copies = SaveState(old.save.copy()), SaveState(new.save.copy())
    buffers = zip(*(each.buffers() for each in copies), strict=False)
    for (a, b), mask_a, mask_b in zip(
        buffers, old.masks(ignored), new.masks(ignored), strict=False
    ):
        shared = int.from_bytes(a) & mask_a & mask_b if len(a) == len(b) else 0
        for buffer, mask in ((a, mask_a), (b, mask_b)):
            buffer[:] = (int.from_bytes(buffer) & ~mask | shared).to_bytes(len(buffer))
    return copies[0].save, copies[1].save
