"""The differences between two runs of bytes."""

import re
from collections.abc import Iterable, Iterator

from civtools.common.changes import Change, Members, brief
from civtools.common.wording import counted
from civtools.desync.diff.sequences import Stretch, fewest_edits

# Differences less than 8 bytes apart are likely one value.
_NEAR = 8
_NEARBY_NONZERO_BYTES = re.compile(rb"[^\0]++(?:\0{1,7}+[^\0]++)*+")
# More changes than this are one group.
_MANY = 10_000
_SHOWN_WIDTH = 34


def diff_bytes(old: bytes, new: bytes) -> list[Change]:
    """Find the stretches of bytes that were changed, added or removed."""
    shared = min(len(old), len(new))
    # This has a zero wherever the two sides agree.
    xor = (int.from_bytes(old[:shared]) ^ int.from_bytes(new[:shared])).to_bytes(shared)
    shifted = _shifted_spans(old, new, unequal=shared - xor.count(0))
    if shifted is not None:
        return [_change(old, new, span) for span in _join_nearby(shifted)]

    changes = _changes_in_place(old, new, xor)
    if len(old) != len(new):
        tail = Stretch(range(shared, len(old)), range(shared, len(new)))
        changes.append(_change(old, new, tail))
    return changes


def _shifted_spans(old: bytes, new: bytes, unequal: int) -> list[Stretch] | None:
    """Find insertions and deletions, but only if they explain most of the unequal bytes."""
    if not unequal:
        return None
    if len(old) == len(new):
        most = (unequal - 1) // 4
    else:
        most = abs(len(old) - len(new)) + (unequal - 1) // 2
    return fewest_edits(old, new, most)


def _join_nearby(spans: Iterable[Stretch]) -> list[Stretch]:
    joined: list[Stretch] = []
    for span in spans:
        if joined and span.old.start - joined[-1].old.stop < _NEAR:
            last = joined.pop()
            span = Stretch(
                range(last.old.start, span.old.stop), range(last.new.start, span.new.stop)
            )
        joined.append(span)
    return joined


def _changes_in_place(old: bytes, new: bytes, xor: bytes) -> list[Change]:
    def each_change() -> Iterator[Change]:
        for match in _NEARBY_NONZERO_BYTES.finditer(xor):
            offsets = range(match.start(), match.end())
            yield _change(old, new, Stretch(offsets, offsets))

    size = sum(1 for _ in _NEARBY_NONZERO_BYTES.finditer(xor))
    if size <= _MANY:
        return list(each_change())
    example = next(each_change())
    text = f"bytes: changed in {counted(size, 'place')}, as in {example.text}"
    return [Change("bytes", "grouped", None, None, text, members=Members(size, each_change))]


def _change(old: bytes, new: bytes, span: Stretch) -> Change:
    """Make the change of one span. Its path counts in the new bytes, unless it was removed."""
    before = old[span.old.start : span.old.stop].hex()
    after = new[span.new.start : span.new.stop].hex()
    if not after:
        path = _path_of(span.old)
        return Change(path, "removed", before, None, f"{path}: removed {_shown(before)}")
    path = _path_of(span.new)
    if not before:
        return Change(path, "added", None, after, f"{path}: added {_shown(after)}")
    return Change(path, "changed", before, after, f"{path}: {_shown(before)} -> {_shown(after)}")


def _path_of(offsets: range) -> str:
    if len(offsets) == 1:
        return f"bytes.{offsets[0]}"
    return f"bytes.{offsets[0]}-{offsets[-1]}"


def _shown(digits: str) -> str:
    return brief(digits[:_SHOWN_WIDTH], _SHOWN_WIDTH)
