"""Sectioned text: INI, Freeciv's saves with their tables, and Wesnoth's nested tags."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.document_state import DocumentState, gather, typed
from civtools.desync.formats.text_state import decoded, is_ignored

_HEADER = re.compile(r"\[(/?)([^\[\]=,]{1,200})\]")
_ANY_HEADER = re.compile(rb"^[ \t]*\[[^\[\]=,\n]{1,200}\][ \t\r]*$", re.M)
_CELL = re.compile(r'(?:^|,)\s*("(?:[^"\\]|\\.)*+"(?=,|$)|[^,]*)', re.S)
_SHORT = 500
Parts = list[tuple[str, Any]]


@lru_cache(maxsize=4096)
def _value(text: str) -> Any:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else typed(text)


@lru_cache(maxsize=32768)
def _plain_entry(line: str) -> tuple[str, Any] | None:
    """Most lines are the same from one tick to the next, and are then read only once."""
    key, equals, value = line.partition("=")
    is_plain = key and equals and key[0] not in "[#;" and not ("{" in value or value.count('"') % 2)
    return (key.rstrip(), _value(value.lstrip())) if is_plain else None


def _table(head: str, lines: Iterator[str]) -> Any:
    """A head of column names, and then a row on each line up to a closing brace."""
    columns = [str(_value(cell)) for cell in _CELL.findall(head)]
    rows: list[dict[str, Any]] = []
    for line in lines:
        if line.strip() == "}":
            return rows[0] if len(rows) == 1 else rows or head
        cells = list(map(_value, _CELL.findall(line.strip())))
        row = dict(zip(columns, cells, strict=False))
        rows.append(row if len(row) == len(cells) else {"#": line})
    raise CivError("it ends within a table", "bad-format")


class _Reader:
    def __init__(self, text: str) -> None:
        self._is_nested = "[/" in text and bool(re.search(r"\n[ \t]*\[/\w+\]", text))
        self._open: list[tuple[str, Parts]] = [("", [])]
        self.entries = self.other_lines = 0
        lines = iter(text.split("\n"))
        for line in filter(None, map(str.strip, lines)):
            if len(line) < _SHORT and (entry := _plain_entry(line)):
                self._open[-1][1].append(entry)
                self.entries += 1
            else:
                self._take(line, lines)
        if self._is_nested and self._open[1:]:
            raise CivError(f"it ends within [{self._open[-1][0]}]", "bad-format")
        self._close_section()
        self.value = gather(self._open[0][1])

    def _take(self, line: str, lines: Iterator[str]) -> None:
        key, equals, value = line.partition("=")
        if line[0] == "[" and (header := _HEADER.fullmatch(line)):
            self._enter(header[2], is_closing=bool(header[1]) and self._is_nested, line=line)
        elif equals and key and line[0] not in "#;":
            self._open[-1][1].append((key.rstrip(), self._entry(value.lstrip(), lines)))
            self.entries += 1
        else:
            self._open[-1][1].append(("#", line))
            self.other_lines += line[0] not in "#;"

    def _entry(self, value: str, lines: Iterator[str]) -> Any:
        if value.startswith('{"') and not value.endswith("}"):
            return _table(value[1:], lines)
        pieces, quotes = [value], value.count('"') * self._is_nested
        while quotes % 2 and (line := next(lines, None)) is not None:
            pieces.append(line)
            quotes += line.count('"')
        return _value("\n".join(pieces))

    def _enter(self, name: str, is_closing: bool, line: str) -> None:
        if is_closing and name != self._open[-1][0].removeprefix("+"):
            raise CivError(f"{line} closes nothing", "bad-format")
        if is_closing or not self._is_nested:
            self._close_section()
        if not is_closing:
            self._open.append((line[1:-1], []))
        if len(self._open) > limits.XML_DEPTH:
            raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")

    def _close_section(self) -> None:
        if self._open[1:]:
            name, parts = self._open.pop()
            self._open[-1][1].append((name, gather(parts)))


class SectionsState(DocumentState):
    """Its paths are `section` and `section.key`. Any other line is kept under `#`."""

    kind = "sections"
    suffixes = (".ini",)
    is_loose = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        if suffix != ".bin" and (
            suffix in cls.suffixes or _ANY_HEADER.search(data[:65536].lstrip(b"\xef\xbb\xbf"))
        ):
            with suppress(CivError):
                state = cls.of_data(data)
                return state if state._is_mostly_entries else None
        return None

    def parse(self) -> Any:
        reader = _Reader(decoded(self.data))
        self._is_mostly_entries = reader.entries > 2 * reader.other_lines
        return reader.value

    def value_through(self, compare_options: CompareOptions) -> Any:
        if not compare_options.ignore_lines:
            return self.value
        lines = decoded(self.data).split("\n")
        return _Reader(
            "\n".join(line for line in lines if not is_ignored(line, compare_options))
        ).value

    def matches(self, compare_options: CompareOptions) -> bool:
        lines = decoded(self.data).split("\n") if compare_options.ignore_lines else ()
        return super().matches(compare_options) or any(
            is_ignored(line, compare_options) for line in lines
        )
