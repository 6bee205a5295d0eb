"""The differences between two runs of bytes."""

import re

from civtools.desync.diff.changes import Change, Kind, brief

# Differences less than 8 bytes apart are likely one value.
_RUN = re.compile(rb"[^\0]++(?:\0{1,7}+[^\0]++)*+")


def diff_bytes(old: bytes, new: bytes) -> list[Change]:
    shared = min(len(old), len(new))
    flipped = (int.from_bytes(old[:shared]) ^ int.from_bytes(new[:shared])).to_bytes(shared)
    spans: list[tuple[int, int, Kind]] = [
        (*run.span(), "changed") for run in _RUN.finditer(flipped)
    ]
    if len(old) != len(new):
        spans.append((shared, max(len(old), len(new)), "added" if new[shared:] else "removed"))
    return [_change(old, new, *span) for span in spans]


def _change(old: bytes, new: bytes, start: int, end: int, kind: Kind) -> Change:
    path = f"bytes.{start}" if end == start + 1 else f"bytes.{start}-{end - 1}"
    before, after = old[start:end].hex() or None, new[start:end].hex() or None
    sides = " -> ".join(brief(side[:80], 34) for side in (before, after) if side)
    text = f"{path}: {sides}" if kind == "changed" else f"{path}: {kind} {sides}"
    return Change(path, kind, before, after, text)
