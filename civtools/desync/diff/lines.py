"""The differences between two texts, in words."""

import re
from collections import Counter
from collections.abc import Iterator

from civtools.changes.diff import Change, LazyList, format_difference, format_value
from civtools.common.wording import pluralize
from civtools.desync.diff.line_pairing import (
    NUMBER,
    LinePairing,
    LinePlaces,
    id_in,
    key_of,
    pair_lines,
    shape_of,
)

_WORD = re.compile(r"[\w.+-]+|.", re.S)
# Of a longer line, only the words that differ are shown, if they are few.
_LONGEST_SHOWN_WHOLE = 50
_MOST_WORDS_SHOWN = 4
_FEWEST_SHIFTED = 3


def readable(text: str) -> str:
    """Return a text with the bytes that are not UTF-8 spelled out, as in `K\\xf6ln`."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


class NumberedLines(LinePlaces):
    """Some lines of a text, each with the number that it has in the whole."""

    def __init__(self, numbers: list[int], lines: list[str]) -> None:
        super().__init__(lines)
        self.numbers = numbers

    def text_of(self, run: range) -> str:
        return readable("\n".join(self.lines[index] for index in run))

    def path_of(self, run: range) -> str:
        if len(run) == 1:
            return f"lines.{self.numbers[run[0]]}"
        return f"lines.{self.numbers[run[0]]}-{self.numbers[run[-1]]}"

    def heading_of(self, run: range, with_key: bool = False) -> str:
        """Return a run's path, and the lines that enclose it."""
        labels = self.enclosing(run[0])
        line = self.lines[run[0]]
        if with_key and (labels or len(line) > _LONGEST_SHOWN_WHOLE) and key_of(line):
            inline_id = id_in(line.partition("{")[2])
            labels.append(f"{key_of(line)} {inline_id}".strip())
        if not labels:
            return self.path_of(run)
        return readable(f"{self.path_of(run)} ({' > '.join(labels)})")


def diff_lines(old: NumberedLines, new: NumberedLines) -> list[Change]:
    """Return the added, removed, moved and changed lines."""
    pairing = pair_lines(old.lines, new.lines)
    # Each change, with the index of the line by which it is put in order.
    found = list(_added_and_removed(old, new, pairing))
    shifted = _shifted_by_insertion(old.lines, new.lines, pairing)
    for pair in pairing.changed:
        if pair not in shifted:
            found.append((pair[1], _changed(old, new, *pair)))
    if shifted:
        found.append((min(shifted)[1], _shifted(old, new, sorted(shifted))))
    return [change for _, change in sorted(found, key=lambda each: each[0])]


def _added_and_removed(
    old: NumberedLines, new: NumberedLines, pairing: LinePairing
) -> Iterator[tuple[int, Change]]:
    """Yield the added and removed runs. One that is both, within one block, has moved."""

    def identity(side: NumberedLines, run: range) -> tuple[str, ...]:
        return side.text_of(run), *side.enclosing(run[0])

    arrivals = {identity(new, run): run for run in pairing.added}
    moved = set()
    for run in pairing.removed:
        text = old.text_of(run)
        if arrival := arrivals.pop(identity(old, run), None):
            moved.add(arrival)
            origin = old.numbers[run[0]]
            words = f"{new.heading_of(arrival)}: {_shown(text)} moved here from line {origin}"
            yield arrival[0], Change(new.path_of(arrival), "reordered", text, text, words)
        else:
            words = f"{old.heading_of(run)}: removed {_shown(text)}"
            yield run[0], Change(old.path_of(run), "removed", text, None, words)
    for run in pairing.added:
        if run not in moved:
            text = new.text_of(run)
            words = f"{new.heading_of(run)}: added {_shown(text)}"
            yield run[0], Change(new.path_of(run), "added", None, text, words)


def _shown(text: str) -> str:
    first, *rest = text.split("\n")
    shown = format_value(first.strip() or first)
    if rest:
        return f"{shown} and {pluralize(len(rest), 'more line')}"
    return shown


def _changed(old: NumberedLines, new: NumberedLines, old_index: int, new_index: int) -> Change:
    run = range(new_index, new_index + 1)
    was = old.text_of(range(old_index, old_index + 1))
    now = new.text_of(run)
    words = f"{new.heading_of(run, with_key=True)}: {_contrast(was, now)}"
    return Change(new.path_of(run), "changed", was, now, words)


def _contrast(was: str, now: str) -> str:
    """Show two lines without the indentation that they share, or only the words that differ."""
    if was.removesuffix(was.lstrip()) == now.removesuffix(now.lstrip()):
        was, now = was.lstrip(), now.lstrip()
    if max(len(was), len(now)) > _LONGEST_SHOWN_WHOLE:
        old_words = _WORD.findall(was)
        new_words = _WORD.findall(now)
        pairs = zip(old_words, new_words, strict=False)
        unequal = [format_difference(one, other) for one, other in pairs if one != other]
        if len(old_words) == len(new_words) and len(unequal) <= _MOST_WORDS_SHOWN:
            return ", ".join(unequal)
    return format_difference(was, now)


def _shifted_by_insertion(
    old: list[str], new: list[str], pairing: LinePairing
) -> set[tuple[int, int]]:
    """Return the lines after an added or removed entry whose counter is off by the same amount."""
    first = min((run.start for run in (*pairing.removed, *pairing.added)), default=len(new))
    shifts = {}
    for old_index, new_index in pairing.changed:
        was, now = old[old_index], new[new_index]
        if new_index >= first and shape_of(was) == shape_of(now):
            shifts[old_index, new_index] = _first_shift(was, now)
    counts = Counter(shift for shift in shifts.values() if shift is not None)
    for common, count in counts.most_common(1):
        if count >= _FEWEST_SHIFTED:
            return {pair for pair, shift in shifts.items() if shift == common}
    return set()


def _first_shift(was: str, now: str) -> float | None:
    for old_number, new_number in zip(NUMBER.findall(was), NUMBER.findall(now), strict=False):
        if old_number != new_number:
            return float(new_number) - float(old_number)
    return None


def _shifted(old: NumberedLines, new: NumberedLines, pairs: list[tuple[int, int]]) -> Change:
    members = LazyList(len(pairs), lambda: (_changed(old, new, *pair) for pair in pairs))
    example = _changed(old, new, *pairs[0])
    words = f"lines: numbers have shifted in {len(pairs):,} later lines, as in {example.text}"
    return Change("lines", "grouped", None, None, words, members=members)
