"""Taking out of a text what the rules leave out. Each rule goes by the text as it was."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.lines import NumberedLines
from civtools.desync.formats.outline import Extent, Outline

LINES_PATH = re.compile(r"lines\.(?P<first>[1-9]\d{0,11})(?:-(?P<last>\d{1,12}))?")
# A mask that has a group of this name leaves out only what that group matches.
ONLY = "only"


def line_numbers(path: str, line_count: int) -> range:
    """List the numbers of the lines at a path such as `lines.3` or `lines.3-5`."""
    match = LINES_PATH.fullmatch(path)
    if not match:
        return range(0)
    last = int(match["last"] or match["first"])
    return range(int(match["first"]), min(last, line_count) + 1)


def masked_spans(line: str, mask: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Find the parts of a line that a mask leaves out."""
    group = ONLY if ONLY in mask.groupindex else 0
    for match in mask.finditer(line):
        if match[group]:
            yield match.span(group)


class _Trimmer:
    """Gathers what is to go from a text: whole lines, and parts of lines."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.dropped: set[int] = set()
        # By the index of a line, the indexes of its characters that go.
        self.cuts: dict[int, set[int]] = {}

    def indexes_of(self, extent: Extent) -> range:
        first = bisect_right(self._starts, extent.start) - 1
        return range(first, bisect_right(self._starts, extent.end))

    def cut(self, index: int, start: int, end: int) -> None:
        self.cuts.setdefault(index, set()).update(range(start, end))

    def hide(self, extent: Extent) -> None:
        for index in self.indexes_of(extent):
            line = self.lines[index]
            start = max(extent.start - self._starts[index], 0)
            end = min(extent.end - self._starts[index], len(line))
            # Indentation, and the dash of an item, go with what they lead.
            if (line[:start] + line[end:]).strip(" \t-"):
                self.cut(index, start, end)
            else:
                self.dropped.add(index)

    def shown(self, index: int) -> str | None:
        """Give what is left of a line, or None if it goes."""
        if index in self.dropped:
            return None
        line = self.lines[index]
        if index not in self.cuts:
            return line
        return "".join(char for at, char in enumerate(line) if at not in self.cuts[index])


def visible_text(text: str, outline: Outline | None, options: CompareOptions) -> NumberedLines:
    """Apply the rules to a text. Those that are paths go by its outline, if it has one."""
    trimmer = _Trimmer(text)
    lines = trimmer.lines
    for path in options.ignore:
        trimmer.dropped.update(number - 1 for number in line_numbers(path, len(lines)))
    for pattern in map(re.compile, options.ignore_lines):
        trimmer.dropped.update(index for index, line in enumerate(lines) if pattern.search(line))
    for mask in map(re.compile, options.masks):
        for index, line in enumerate(lines):
            for start, end in masked_spans(line, mask):
                trimmer.cut(index, start, end)
    if outline:
        for extent in outline.extents_at(options.ignore):
            trimmer.hide(extent)

    # The index of the line that stands at each place.
    order = list(range(len(lines)))
    if outline:
        for items in outline.lists_at(options.unordered):
            _sort_items(order, [trimmer.indexes_of(item) for item in items], trimmer)
    visible = NumberedLines([], [])
    for index in order:
        shown = trimmer.shown(index)
        if shown is not None:
            visible.numbers.append(index + 1)
            visible.lines.append(shown)
    return visible


def _sort_items(order: list[int], items: list[range], trimmer: _Trimmer) -> None:
    """Sort the items of a list, each a run of places, by what is left of their lines."""
    places = [place for item in items for place in item]
    if len(set(places)) < len(places):
        # They share a line, whose order then counts.
        return
    blocks = [[order[place] for place in item] for item in items]
    blocks.sort(key=lambda block: [line for line in map(trimmer.shown, block) if line is not None])
    indexes = [index for block in blocks for index in block]
    for place, index in zip(places, indexes, strict=True):
        order[place] = index
