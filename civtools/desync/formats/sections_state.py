"""Sectioned text: INI, Freeciv's saves with their tables, and Wesnoth's nested tags."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.document_building import (
    OTHER_LINES,
    NamedParts,
    number_or_text,
    object_of,
)
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.text_state import decoded, is_ignored

_HEADER = re.compile(r"\[(?P<slash>/?)(?P<name>[^\[\]=,]{1,200})\]")
_ANY_HEADER = re.compile(rb"^[ \t]*\[[^\[\]=,\n]{1,200}\][ \t\r]*$", re.M)
_CLOSING_TAG = re.compile(r"\n[ \t]*\[/\w+\]")
_CELL = re.compile(r'(?:^|,)\s*("(?:[^"\\]|\\.)*+"(?=,|$)|[^,]*)', re.S)
_COMMENT_MARKS = ("#", ";")
_LONGEST_CACHED_LINE = 499
_BYTES_SEARCHED_FOR_A_HEADER = 65536


def _value_of(text: str) -> Any:
    if len(text) > 1 and text.startswith('"') and text.endswith('"'):
        return text[1:-1]
    return number_or_text(text)


@lru_cache(maxsize=32768)
def _one_line_entry(line: str) -> tuple[str, Any] | None:
    """Read a `key=value` that surely ends on its line. Any other line gives None.

    Most lines are the same from one tick to the next, so the cache takes a third off the time
    for a run of Freeciv saves.
    """
    key, equals, value = line.partition("=")
    if not key or not equals or key.startswith(("[", *_COMMENT_MARKS)):
        return None
    if "{" in value or value.count('"') % 2:
        return None
    return key.rstrip(), _value_of(value.lstrip())


def _read_table(head: str, lines: Iterator[str]) -> Any:
    """Read a head of column names, and then a row on each line up to a closing brace."""
    columns = [str(_value_of(cell)) for cell in _CELL.findall(head)]
    rows: list[dict[str, Any]] = []
    for line in lines:
        if line.strip() == "}":
            break
        cells = [_value_of(cell) for cell in _CELL.findall(line.strip())]
        row = dict(zip(columns, cells, strict=False))
        if len(row) < len(cells):
            row = {OTHER_LINES: line}
        rows.append(row)
    else:
        raise CivError("it ends within a table", "bad-format")
    if not rows:
        return head
    if len(rows) == 1:
        return rows[0]
    return rows


class _Section(NamedTuple):
    """A section that is still being read."""

    name: str
    parts: NamedParts


class _Reader:
    """Reads a text into `value`, and counts its entries and the lines that make no sense."""

    def __init__(self, text: str) -> None:
        self._is_nested = bool(_CLOSING_TAG.search(text))
        self._lines = iter(text.split("\n"))
        top = _Section("", [])
        self._open = [top]
        self.entries = 0
        self.other_lines = 0
        for line in self._lines:
            if stripped := line.strip():
                self._read_line(stripped)
        if self._is_nested and self._open[-1] is not top:
            raise CivError(f"it ends within [{self._open[-1].name}]", "bad-format")
        self._close_section()
        self.value = object_of(top.parts)

    def _read_line(self, line: str) -> None:
        parts = self._open[-1].parts
        if len(line) <= _LONGEST_CACHED_LINE and (entry := _one_line_entry(line)):
            parts.append(entry)
            self.entries += 1
            return
        key, equals, value = line.partition("=")
        if header := _HEADER.fullmatch(line):
            self._read_header(header)
        elif line.startswith(_COMMENT_MARKS):
            parts.append((OTHER_LINES, line))
        elif key and equals:
            parts.append((key.rstrip(), self._read_value(value.lstrip())))
            self.entries += 1
        else:
            parts.append((OTHER_LINES, line))
            self.other_lines += 1

    def _read_value(self, start: str) -> Any:
        """Read a value that may go on in the next lines: a table, or a quoted text."""
        if start.startswith('{"') and not start.endswith("}"):
            return _read_table(start.removeprefix("{"), self._lines)
        pieces = [start]
        if self._is_nested and start.count('"') % 2:
            for line in self._lines:
                pieces.append(line)
                if line.count('"') % 2:
                    break
        return _value_of("\n".join(pieces))

    def _read_header(self, header: re.Match[str]) -> None:
        if self._is_nested and header["slash"]:
            if header["name"] != self._open[-1].name.removeprefix("+"):
                raise CivError(f"{header.string} closes nothing", "bad-format")
            self._close_section()
            return
        if not self._is_nested:
            self._close_section()
        self._open.append(_Section(header["slash"] + header["name"], []))
        if len(self._open) > limits.XML_DEPTH:
            raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")

    def _close_section(self) -> None:
        if len(self._open) > 1:
            section = self._open.pop()
            self._open[-1].parts.append((section.name, object_of(section.parts)))


class SectionsState(DocumentState):
    """Sectioned text. Its paths are `section` and `section.key`, and other lines are under `#`."""

    kind = "sections"
    suffixes = (".ini",)
    is_loose = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read text that has a header, and most of whose lines are entries."""
        if suffix == ".bin":
            return None
        start = data[:_BYTES_SEARCHED_FOR_A_HEADER].lstrip(codecs.BOM_UTF8)
        if suffix not in cls.suffixes and not _ANY_HEADER.search(start):
            return None
        try:
            state = cls.of_data(data)
        except CivError:
            return None
        return state if state._is_mostly_entries else None

    def parse(self) -> Any:
        """Read the sections into objects."""
        reader = _Reader(decoded(self.data))
        self._is_mostly_entries = reader.entries > 2 * reader.other_lines
        return reader.value

    def _lines(self) -> list[str]:
        return decoded(self.data).split("\n")

    def without_ignored_lines(self, options: CompareOptions) -> Any:
        """Read the text again, without its ignored lines."""
        if not options.ignore_lines:
            return self.value
        kept = [line for line in self._lines() if not is_ignored(line, options)]
        return _Reader("\n".join(kept)).value

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether a rule matches a path or a line."""
        if super().matches(options):
            return True
        if not options.ignore_lines:
            return False
        return any(is_ignored(line, options) for line in self._lines())
