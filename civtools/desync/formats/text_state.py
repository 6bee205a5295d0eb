"""Any text. Every line counts, in order, whatever structure the text seems to have."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from civtools.changes.diff import Change, Diff
from civtools.changes.ignored import IgnoredKind
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.desync.diff.lines import NumberedLines, diff_lines, readable
from civtools.desync.formats.document import Document
from civtools.desync.formats.outline import Extent, Outline, sections_outline
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import (
    KEEPING_BYTES,
    decoded,
    encoding_discounts,
)
from civtools.desync.formats.trimming import Trimmed, diff_trimmed, is_of_order
from civtools.desync.options import CompareOptions

LINES_PATH = re.compile(r"lines\.(?P<first>[1-9]\d{0,11})(?:-(?P<last>\d{1,12}))?")
# A mask that has a group of this name hides only what that group matches.
ONLY = "only"


def line_numbers(path: str, line_count: int) -> range:
    """Return the numbers of the lines at a path such as `lines.3` or `lines.3-5`."""
    match = LINES_PATH.fullmatch(path)
    if not match:
        return range(0)
    last = int(match["last"] or match["first"])
    return range(int(match["first"]), min(last, line_count) + 1)


def masked_spans(line: str, mask: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Yield the spans of a line that a mask hides."""
    group = ONLY if ONLY in mask.groupindex else 0
    for match in mask.finditer(line):
        if match[group]:
            yield match.span(group)


class _Trimmer:
    """Collects the lines, and the parts of lines, to remove from a text."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.dropped: set[int] = set()
        # By the index of a line, the indexes of its hidden characters.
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
            # Indentation and a list item's dash are hidden along with the value.
            if (line[:start] + line[end:]).strip(" \t-"):
                self.cut(index, start, end)
            else:
                self.dropped.add(index)

    def shown(self, index: int) -> str | None:
        """Return the visible part of a line, or None if the whole line is ignored."""
        if index in self.dropped:
            return None
        line = self.lines[index]
        if index not in self.cuts:
            return line
        return "".join(char for at, char in enumerate(line) if at not in self.cuts[index])


def visible_text(text: str, outline: Outline | None, options: CompareOptions) -> NumberedLines:
    """Apply the rules to a text. Path rules use its outline, if it has one."""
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

    # The index of the line at each position.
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


# If more items than this are reordered, one change of their list is clearer than lines.
_FEW_ITEMS = 5


def _is_clearer_as_lines(change: Change) -> bool:
    return is_of_order(change) or (change.kind == "reordered" and len(change.old) <= _FEW_ITEMS)


class TextState(State):
    """A text. Its paths are `lines.1` and so on, and those of its outline if it has one."""

    kind = "text"
    suffixes = (".txt",)

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.text = decoded(self.data)
        self._may_have_outline = False
        self._is_named_ini = False

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read any text, unless its name says that it is binary."""
        if suffix == ".bin":
            return None
        try:
            state = cls.of_data(data)
        except CivError:
            return None
        # Where the user says that a file is text, no structure is guessed.
        state._may_have_outline = True
        state._is_named_ini = suffix == ".ini"
        return state

    def _outline_of(self, text: str) -> Outline | None:
        if not self._may_have_outline:
            return None
        if text.startswith("---\n"):
            from civtools.desync.formats.yaml_reading import yaml_outline

            if outline := yaml_outline(text):
                return outline
        return sections_outline(text, needs_header=not self._is_named_ini)

    @cached_property
    def _outline(self) -> Outline | None:
        return self._outline_of(self.text)

    @property
    def document(self) -> Document | None:
        """The tree that it seems to have, if any."""
        return self._outline.document if self._outline else None

    def visible(self, options: CompareOptions) -> NumberedLines:
        """Return the lines that are not ignored."""
        outline = None
        if options.ignore or options.unordered:
            outline = self._outline
        return visible_text(self.text, outline, options)

    def canonical(self, options: CompareOptions) -> bytes:
        """Return the lines that are not ignored."""
        if not options.has_rules:
            return self.text.encode(errors=KEEPING_BYTES)
        lines = self.visible(options).lines
        if not lines:
            # No lines at all must differ from one empty line.
            return b"\0"
        return "\n".join(lines).encode(errors=KEEPING_BYTES)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the changes by the paths of its outline, or else by lines."""
        before = self.visible(options)
        after = new.visible(options)
        if before.lines == after.lines:
            return Diff()
        found = self._changes_by_outline(before.lines, after.lines, options)
        if not all(_is_clearer_as_lines(change) for change in found.changes):
            return found
        return Diff(changes=diff_lines(before, after))

    def _changes_by_outline(self, old: list[str], new: list[str], options: CompareOptions) -> Diff:
        sides = []
        for lines in (old, new):
            outline = self._outline_of(readable("\n".join(lines)))
            if outline is None or not outline.is_tidy:
                return Diff()
            document = outline.document
            unordered = map(split_path, options.unordered)
            sides.append(Trimmed(document.value, (), unordered, document.is_loose))
        before, after = sides
        return diff_trimmed(before, after, options, document.is_loose, key_order=True)

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return whether the encoding or line ends differ. Nothing else can in equal texts."""
        return encoding_discounts(self.data, new.data)

    def matches(self, options: CompareOptions) -> bool:
        """Return whether a rule hides anything, or names a list."""
        if options.unordered and self.document and self.document.has_any(options.unordered):
            return True
        return self.visible(options).lines != self.text.split("\n")

    def get(self, path: str) -> Any:
        """Return the lines at a path, or a value of its outline."""
        lines = self.text.split("\n")
        if numbers := line_numbers(path, len(lines)):
            return readable("\n".join(lines[number - 1] for number in numbers))
        if self.document and not LINES_PATH.fullmatch(path):
            return self.document.get(path)
        cause = f"this file is text, with the paths lines.1 to lines.{len(lines)}"
        raise UnknownNameError(cause, path=path)

    def as_text_state(self) -> Self:
        """Return the state itself."""
        return self
