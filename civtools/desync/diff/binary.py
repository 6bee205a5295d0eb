"""The differences between two runs of bytes."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from civtools.changes.diff import Change, LazyList, format_value
from civtools.common import limits
from civtools.common.wording import pluralize
from civtools.desync.diff.sequences import Stretch, fewest_edits

# Differences less than 8 bytes apart are probably one value.
_NEAR = 8
_NEARBY_NONZERO_BYTES = re.compile(rb"[^\0]++(?:\0{1,7}+[^\0]++)*+")
# More changes than this become one group.
_MANY = 10_000
_SHOWN_WIDTH = 34
# Larger inputs are split into pieces of this size, which also limits a change's values.
_PIECE = 8 * limits.MIB
_BLOCK = 64 * 1024
_ANCHOR = 256
# Random bytes rarely contain 8 printable characters in a row, or a word of 4 letters.
_READABLE = re.compile(rb"[ -~]{8,}+|[ -~]{0,4}(?:[a-z]{4}|[A-Z]{4})[ -~]*+")
_CONTEXT_DISTANCE = 4096
_CONTEXT_WIDTH = 60


def diff_bytes(old: bytes, new: bytes) -> list[Change]:
    """Return the ranges of bytes that were changed, added or removed."""

    def spans() -> Iterator[Stretch]:
        return _join_nearby(_spans(old, new, Stretch(range(len(old)), range(len(new)))))

    remaining = spans()
    first = list(islice(remaining, _MANY + 1))
    if len(first) <= _MANY:
        return [_change(old, new, span) for span in first]
    size = len(first) + sum(1 for _ in remaining)
    members = LazyList(size, lambda: (_change(old, new, span) for span in spans()))
    text = f"bytes: changed in {pluralize(size, 'place')}, as in {_change(old, new, first[0]).text}"
    return [Change("bytes", "grouped", None, None, text, members=members)]


def _cut(data: bytes, offsets: range) -> bytes:
    return data[offsets.start : offsets.stop]


def _spans(old: bytes, new: bytes, part: Stretch, may_shift: bool = True) -> Iterator[Stretch]:
    """Yield the spans that differ in a part. A large part is split where both sides match."""
    ours, theirs = part
    for end, rest in ((slice(_BLOCK), slice(_BLOCK, None)), (slice(-_BLOCK, None), slice(-_BLOCK))):
        while min(len(ours), len(theirs)) > 2 * _BLOCK:
            if _cut(old, ours[end]) != _cut(new, theirs[end]):
                break
            ours, theirs = ours[rest], theirs[rest]
    if min(len(ours), len(theirs)) <= _PIECE:
        for span in _spans_in_piece(_cut(old, ours), _cut(new, theirs), may_shift):
            yield Stretch(
                ours[span.old.start : span.old.stop], theirs[span.new.start : span.new.stop]
            )
        return
    middle = min(len(ours), len(theirs)) // 2
    anchor = _cut(old, ours[middle : middle + _ANCHOR])
    found = theirs[middle]
    if not new.startswith(anchor, found):
        reach = abs(len(ours) - len(theirs)) + _BLOCK
        found = new.find(anchor, max(found - reach, theirs.start), min(found + reach, theirs.stop))
    split = middle if found < 0 else found - theirs.start
    yield from _spans(old, new, Stretch(ours[:middle], theirs[:split]), found >= 0)
    yield from _spans(old, new, Stretch(ours[middle:], theirs[split:]), found >= 0)


def _spans_in_piece(old: bytes, new: bytes, may_shift: bool) -> Iterator[Stretch]:
    """Yield insertions and deletions if they explain most unequal bytes, or else replacements."""
    shared = min(len(old), len(new))
    # This has a zero wherever the two sides agree.
    xor = (int.from_bytes(old[:shared]) ^ int.from_bytes(new[:shared])).to_bytes(shared)
    unequal = shared - xor.count(0)
    growth = abs(len(old) - len(new))
    if unequal and (may_shift or growth):
        most = growth + (unequal - 1) // 2 if growth else (unequal - 1) // 4
        if (shifted := fewest_edits(old, new, most)) is not None:
            yield from shifted
            return
    for match in _NEARBY_NONZERO_BYTES.finditer(xor):
        yield Stretch(range(*match.span()), range(*match.span()))
    if growth:
        yield Stretch(range(shared, len(old)), range(shared, len(new)))


def _join_nearby(spans: Iterable[Stretch]) -> Iterator[Stretch]:
    last = None
    for span in spans:
        if last and span.old.start - last.old.stop < _NEAR:
            span = Stretch(
                range(last.old.start, span.old.stop), range(last.new.start, span.new.stop)
            )
        elif last:
            yield last
        last = span
    if last:
        yield last


def _change(old: bytes, new: bytes, span: Stretch) -> Change:
    """Return the change of one span. Its offsets are in the new bytes, unless it was removed."""
    before = _cut(old, span.old[:_PIECE]).hex()
    after = _cut(new, span.new[:_PIECE]).hex()
    data, offsets = (new, span.new) if after else (old, span.old)
    path = f"bytes.{offsets[0]}" if len(offsets) == 1 else f"bytes.{offsets[0]}-{offsets[-1]}"
    place = path + _context(data, offsets)
    if not after:
        return Change(path, "removed", before, None, f"{place}: removed {_shown(before)}")
    if not before:
        return Change(path, "added", None, after, f"{place}: added {_shown(after)}")
    return Change(path, "changed", before, after, f"{place}: {_shown(before)} -> {_shown(after)}")


def _context(data: bytes, offsets: range) -> str:
    """Return the nearest readable text before some bytes, or else after them."""
    backward = data[max(offsets.start - _CONTEXT_DISTANCE, 0) : offsets.start][::-1]
    if runs := [match[0] for match in islice(_READABLE.finditer(backward), 2)]:
        text = b" ... ".join(runs)[:_CONTEXT_WIDTH][::-1]
        return f" (after {format_value(text.decode(), 2 * _CONTEXT_WIDTH)})"
    if match := _READABLE.search(data, offsets.stop, offsets.stop + _CONTEXT_DISTANCE):
        return f" (before {format_value(match[0].decode(), _CONTEXT_WIDTH)})"
    return ""


def _shown(digits: str) -> str:
    return format_value(digits[:_SHOWN_WIDTH], _SHOWN_WIDTH)
