"""The structure of INI files, Freeciv's tables and Wesnoth's nested tags.

An outline names the places in a text. It never decides what is equal.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.document import (
    OTHER_LINES,
    Document,
    Keys,
    NamedParts,
    number_or_text,
    object_of,
)


class Extent(NamedTuple):
    """The characters that a value is written in.

    `inner` has the shape of the value, with an `Extent` for each of its parts.
    """

    start: int
    end: int
    inner: Any = None


class Outline(NamedTuple):
    """A text as a document, with the location of each value.

    is_tidy: whether it accounts for nearly every line, so that its paths name changes well.
    """

    document: Document
    extent: Extent
    is_tidy: bool = True

    def _at(self, keys: Keys) -> Any:
        """Return a value's extent, or a list of them for a repeated name."""
        found: Any = self.extent
        for key in keys:
            if isinstance(found, Extent):
                found = found.inner
            try:
                found = found[key]
            except (LookupError, TypeError):
                return None
        return found

    def extents_at(self, paths: Iterable[str]) -> list[Extent]:
        """Return the extents of the values at some paths."""
        matched = {keys for path in paths for keys, _ in self.document.select(path)}
        items_matched = defaultdict(set)
        for keys in matched:
            if keys and isinstance(keys[-1], int):
                items_matched[keys[:-1]].add(keys[-1])
        # If all rows of a table are ignored, so is its header.
        for keys, indexes in items_matched.items():
            if len(indexes) == len(_items_of(self._at(keys))):
                matched.add(keys)

        extents = []
        for found in map(self._at, matched):
            extents += [found] if isinstance(found, Extent) else _items_of(found)
        return extents

    def lists_at(self, paths: Iterable[str]) -> list[list[Extent]]:
        """Return the extents of the items of each list at some paths, innermost list first."""
        matched = {keys for path in paths for keys, _ in self.document.select(path)}
        return [_items_of(self._at(keys)) for keys in sorted(matched, key=len, reverse=True)]


def _items_of(found: Any) -> list[Extent]:
    if isinstance(found, Extent):
        found = found.inner
    if isinstance(found, list):
        return found
    return []


_LINE = re.compile(r"^.*$", re.M)
_HEADER = re.compile(r"\[(?P<slash>/?)(?P<name>[^\[\]=,]{1,200})\]")
_ANY_HEADER = re.compile(r"^[ \t]*\[[^\[\]=,\n]{1,200}\][ \t\r]*$", re.M)
_CLOSING_TAG = re.compile(r"\n[ \t]*\[/\w+\]")
_CELL = re.compile(r'(?:^|,)\s*("(?:[^"\\]|\\.)*+"(?=,|$)|[^,]*)', re.S)
_COMMENT_MARKS = ("#", ";")
_CHARACTERS_SEARCHED_FOR_A_HEADER = 65536
# A text is tidy if it has this many entries for each unrecognized line.
_ENTRIES_PER_STRAY_LINE = 20


class _Section(NamedTuple):
    """A section that is still being read, with the values and the extents of its parts."""

    name: str
    start: int
    values: NamedParts
    extents: NamedParts

    def add(self, name: str, value: Any, extent: Extent) -> None:
        self.values.append((name, value))
        self.extents.append((name, extent))


def _value_of(text: str) -> Any:
    if len(text) > 1 and text.startswith('"') and text.endswith('"'):
        return text[1:-1]
    return number_or_text(text)


def _read_row(columns: list[str], line: re.Match[str]) -> tuple[dict[str, Any], Extent]:
    text = line[0].strip()
    offset = line.start() + line[0].index(text)
    cells = list(_CELL.finditer(text))
    row = {}
    extents = {}
    for column, cell in zip(columns, cells, strict=False):
        row[column] = _value_of(cell[1])
        extents[column] = Extent(offset + cell.start(1), offset + cell.end(1))
    if len(row) < len(cells):
        return {OTHER_LINES: line[0]}, Extent(*line.span())
    return row, Extent(*line.span(), extents)


class SectionReader:
    """Reads a text into `outline`, and counts its entries and its unrecognized lines."""

    def __init__(self, text: str) -> None:
        self._is_nested = bool(_CLOSING_TAG.search(text))
        self._lines = _LINE.finditer(text)
        top = _Section("", 0, [], [])
        self._open = [top]
        self._entries = 0
        self._stray_lines = 0
        for line in self._lines:
            if line[0].strip():
                self._read_line(line)
        if self._is_nested and self._open[-1] is not top:
            raise CivError(f"it ends within [{self._open[-1].name}]", "bad-format")
        self._close_section(len(text))
        self.is_mostly_entries = self._entries > 2 * self._stray_lines
        self.outline = Outline(
            Document(object_of(top.values), is_loose=True),
            Extent(0, len(text), object_of(top.extents)),
            is_tidy=self._entries >= _ENTRIES_PER_STRAY_LINE * self._stray_lines,
        )

    def _read_line(self, line: re.Match[str]) -> None:
        text = line[0].strip()
        section = self._open[-1]
        key, equals, value = text.partition("=")
        if text.startswith("[") and (header := _HEADER.fullmatch(text)):
            self._read_header(header, line)
        elif key and equals and not text.startswith(_COMMENT_MARKS):
            section.add(key.rstrip(), *self._read_value(value.lstrip(), line))
            self._entries += 1
        else:
            section.add(OTHER_LINES, text, Extent(*line.span()))
            self._stray_lines += not text.startswith(_COMMENT_MARKS)

    def _read_value(self, opening: str, first: re.Match[str]) -> tuple[Any, Extent]:
        """Read a value that may go on in the next lines: a table, or a quoted text."""
        if opening.startswith('{"') and not opening.endswith("}"):
            return self._read_table(opening.removeprefix("{"), first)
        pieces = [opening]
        last = first
        if self._is_nested and opening.count('"') % 2:
            for last in self._lines:
                pieces.append(last[0])
                if last[0].count('"') % 2:
                    break
        return _value_of("\n".join(pieces)), Extent(first.start(), last.end())

    def _read_table(self, head: str, first: re.Match[str]) -> tuple[Any, Extent]:
        """Read a head of column names, and then a row on each line up to a closing brace."""
        columns = [str(_value_of(cell)) for cell in _CELL.findall(head)]
        rows = []
        extents = []
        for line in self._lines:
            if line[0].strip() == "}":
                break
            row, extent = _read_row(columns, line)
            rows.append(row)
            extents.append(extent)
        else:
            raise CivError("it ends within a table", "bad-format")
        if not rows:
            return head, Extent(first.start(), line.end())
        if len(rows) == 1:
            return rows[0], Extent(first.start(), line.end(), extents[0].inner)
        return rows, Extent(first.start(), line.end(), extents)

    def _read_header(self, header: re.Match[str], line: re.Match[str]) -> None:
        if self._is_nested and header["slash"]:
            if header["name"] != self._open[-1].name.removeprefix("+"):
                raise CivError(f"{header.string} closes nothing", "bad-format")
            self._close_section(line.end())
            return
        if not self._is_nested:
            self._close_section(line.start() - 1)
        self._open.append(_Section(header["slash"] + header["name"], line.start(), [], []))
        if len(self._open) > limits.XML_DEPTH:
            raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")

    def _close_section(self, end: int) -> None:
        if len(self._open) > 1:
            section = self._open.pop()
            extent = Extent(section.start, end, object_of(section.extents))
            self._open[-1].add(section.name, object_of(section.values), extent)


def sections_outline(text: str, needs_header: bool) -> Outline | None:
    """Outline a text that has a header, and most of whose lines are entries."""
    if needs_header and not _ANY_HEADER.search(text, 0, _CHARACTERS_SEARCHED_FOR_A_HEADER):
        return None
    try:
        reader = SectionReader(text)
    except CivError:
        return None
    return reader.outline if reader.is_mostly_entries else None
