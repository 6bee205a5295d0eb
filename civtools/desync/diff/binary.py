"""The differences between two runs of bytes."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from civtools.common.changes import Change, Kind, Members, brief
from civtools.common.wording import counted
from civtools.desync.diff.sequences import fewest_edits

# Differences less than 8 bytes apart are likely one value.
_NEAR = 8
_RUN = re.compile(rb"[^\0]++(?:\0{1,7}+[^\0]++)*+")
_MANY = 10_000

# Where the old bytes start and end, and where the new ones do.
Span = tuple[int, int, int, int]


def diff_bytes(old: bytes, new: bytes) -> list[Change]:
    shared = min(len(old), len(new))
    flipped = (int.from_bytes(old[:shared]) ^ int.from_bytes(new[:shared])).to_bytes(shared)
    wrong = shared - flipped.count(0)
    # Bytes are taken to have shifted only where that explains most of the differences.
    most = abs(len(old) - len(new)) + (wrong - 1) // (4 if len(old) == len(new) else 2)
    if wrong and (opcodes := fewest_edits(old, new, most)) is not None:
        return [_change(old, new, span) for span in _joined(opcodes)]
    tail = [(shared, len(old), shared, len(new))] * (len(old) != len(new))
    runs = (run.span() * 2 for run in _RUN.finditer(flipped))
    spans = [*islice(runs, _MANY + 1)]
    if len(spans) <= _MANY:
        return [_change(old, new, span) for span in (*spans, *tail)]
    size = len(spans) + sum(1 for _ in runs)
    members = Members(
        size, lambda: (_change(old, new, run.span() * 2) for run in _RUN.finditer(flipped))
    )
    text = f"bytes: changed in {counted(size, 'place')}, as in {_change(old, new, spans[0]).text}"
    group = Change("bytes", "grouped", None, None, text, members=members)
    return [group, *(_change(old, new, span) for span in tail)]


def _joined(opcodes: Iterable[Any]) -> list[Span]:
    spans: list[Span] = []
    for _, start, end, new_start, new_end in (each for each in opcodes if each.tag != "equal"):
        if spans and start - spans[-1][1] < _NEAR:
            start, _, new_start, _ = spans.pop()
        spans.append((start, end, new_start, new_end))
    return spans


def _change(old: bytes, new: bytes, span: Sequence[int]) -> Change:
    """The path counts in the new bytes, unless they lack what it is about."""
    before, after = old[span[0] : span[1]].hex() or None, new[span[2] : span[3]].hex() or None
    start, end = span[2:] if after else span[:2]
    kind: Kind = "changed" if before and after else "added" if after else "removed"
    path = f"bytes.{start}" if end == start + 1 else f"bytes.{start}-{end - 1}"
    sides = " -> ".join(brief(side[:80], 34) for side in (before, after) if side)
    text = f"{path}: {sides}" if kind == "changed" else f"{path}: {kind} {sides}"
    return Change(path, kind, before, after, text)
