"""Laying a document out as lines, for plain text and for the terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from unicodedata import east_asian_width

from civtools.output.document import (
    Block,
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Preformatted,
    Section,
    Span,
    Table,
    Text,
    spans,
)

Line = list[Span]
_GAP = 2
_WORD = re.compile(r" *[^ ]+| +")
# A column of text is not wrapped to less than this.
_NARROWEST_COLUMN = 14


@dataclass(frozen=True)
class LiveTable:
    """A table that is printed while its rows are being computed. Only a terminal can show one.

    The rows of the `draft` set the columns' widths. Its last column may be left empty.
    """

    draft: Table
    rows: Iterable[Sequence[Text]]


LiveDocument = Iterable[Block | LiveTable]


def render_text(document: Document, width: int = sys.maxsize, expand: bool = False) -> str:
    """Return a document as plain text. Collapsed sections are included only with `expand`."""
    return "\n".join(map(text_of, Layout(expand).lines(document, width)))


def text_of(line: Line) -> str:
    """Return a line without its styles or trailing spaces."""
    return "".join(span.text for span in line).rstrip()


class Layout:
    """Turns blocks into lines. `hidden` collects the titles of the sections that it omits."""

    def __init__(self, expand: bool) -> None:
        self._expand = expand
        self.hidden: list[str] = []

    def lines(self, blocks: LiveDocument, width: int) -> Iterator[Line]:
        """Yield the lines of some blocks, with empty lines between them."""
        previous = None
        for block in blocks:
            if isinstance(block, Details) and not self._expand:
                self.hidden.append(block.title)
                continue
            for index, line in enumerate(self._block(block, width)):
                if index == 0 and previous and not _stay_together(previous, block):
                    yield []
                previous = block
                yield line

    def _block(self, block: Block | LiveTable, width: int) -> Iterator[Line]:
        match block:
            case Headline() | Paragraph():
                yield from _wrap(spans(block.text, block.tone), width)
            case Notice():
                yield from _hang("", spans(block.text, block.tone), width, _GAP)
            case Preformatted():
                yield from map(spans, block.lines)
            case Fields():
                yield from _fields(block, width)
            case Table():
                yield from _table(block, width)
            case LiveTable():
                yield from _table(block.draft, width, block.rows)
            case List():
                for number, item in enumerate(block, start=1):
                    marker = f"{number:>2}. " if block.is_numbered else " " * _GAP
                    hang = len(marker) if block.is_numbered else 2 * _GAP
                    yield from _hang(marker, spans(item.text), width, hang)
                    for line in item.lines:
                        yield from _hang(" " * hang, spans(line), width, hang + _GAP)
            case Section() | Details():
                yield from _wrap(spans(block.title, "strong"), width)
                yield from self.lines(block.blocks, width)


def _stay_together(first: Block | LiveTable, second: Block | LiveTable) -> bool:
    if isinstance(first, Headline):
        return isinstance(second, Paragraph | Notice | Fields | List)
    if isinstance(first, Paragraph):
        return isinstance(second, List)
    return isinstance(first, Notice) and isinstance(second, Notice)


def _width(line: Line) -> int:
    text = "".join(span.text for span in line)
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)


def _words(line: Line) -> list[Line]:
    """Split a line before its spaces. Code is never split, so that it can be copied."""
    words: list[Line] = []
    for span in line:
        for piece in [span.text] if span.is_code else _WORD.findall(span.text):
            if (
                not words
                or (piece.startswith(" ") and not span.is_code)
                or (words[-1][-1].text.endswith(" ") and text_of(words[-1]))
            ):
                words.append([])
            words[-1].append(replace(span, text=piece))
    return words


def _stripped(word: Line) -> Line:
    return [replace(word[0], text=word[0].text.lstrip()), *word[1:]]


def _wrap(line: Line, width: int, later_width: int | None = None) -> list[Line]:
    if _width(line) <= width:
        return [line]
    lines: list[Line] = [[]]
    for word in _words(line):
        if lines[-1] and _width(lines[-1] + word) > width:
            lines.append([])
            word, width = _stripped(word), later_width or width
        lines[-1] += word
    return lines


def _hang(marker: str, line: Line, width: int, indent: int) -> Iterator[Line]:
    """Yield a line after a marker, with its continuation lines indented."""
    first, *rest = _wrap(line, width - len(marker), width - indent)
    yield [Span(marker), *first]
    yield from ([Span(" " * indent), *each] for each in rest)


def _fields(fields: Fields, width: int) -> Iterator[Line]:
    labels = [spans(label, "muted") for label, _ in fields.rows]
    label_width = max(map(_width, labels), default=0)
    widths = [label_width, max(width - label_width - 2 * _GAP, _NARROWEST_COLUMN)]
    for label, (_, value) in zip(labels, fields.rows, strict=True):
        for line in _row([label, spans(value)], widths, [False, False]):
            yield [Span(" " * _GAP), *line]


def _table(
    table: Table, width: int, live_rows: Iterable[Sequence[Text]] | None = None
) -> Iterator[Line]:
    """Yield a table, wrapping its widest columns. If it still cannot fit, list each row."""
    if not table.rows:
        return
    titles = [spans(title, "strong") for title in table.columns]
    rows: Iterable[list[Line]] = [[spans(cell) for cell in row] for row in table.rows]
    widths = _fit_columns(list(zip(titles, *rows, strict=True)), width)
    if live_rows is not None:
        rows = ([spans(cell) for cell in row] for row in live_rows)
    if widths is None:
        for row in rows:
            yield from _labelled_row(table.columns, row, width)
        return
    numeric = [table.is_numeric(column) for column in range(len(widths))]
    if live_rows is not None and not numeric[-1]:
        widths[-1] = width - sum(widths[:-1]) - _GAP * len(widths[:-1])
    yield from _row(titles, widths, numeric)
    for row in rows:
        lines = list(_row(row, widths, numeric))
        # A live row can have a longer word than the draft allowed for.
        if live_rows is not None and max(map(_width, lines)) > width:
            lines = list(_labelled_row(table.columns, row, width))
        yield from lines


def _labelled_row(titles: Sequence[str], row: list[Line], width: int) -> Iterator[Line]:
    """Yield a row's first cell as a heading, and the others under it with their titles."""
    first, *cells = row
    line: Line = []
    for title, cell in zip(titles[1:], cells, strict=True):
        if _width(cell):
            line += [Span(", "), Span(f"{title}: ", "muted"), *cell]
    yield from _wrap(spans([*first], "strong"), width)
    yield from _hang(" " * _GAP, line[1:], width, _GAP)


def _fit_columns(columns: Sequence[Sequence[Line]], width: int) -> list[int] | None:
    widths = [max(map(_width, column)) for column in columns]
    excess = sum(widths) + _GAP * (len(widths) - 1) - width
    if excess <= 0:
        return widths
    narrowest = []
    for title, *cells in columns:
        words = [_stripped(word) for cell in (title, *cells) for word in _words(cell)]
        content = min(max(map(_width, cells)), _NARROWEST_COLUMN)
        narrowest.append(max(content, *map(_width, words), 0))
    if sum(widths) - sum(narrowest) < excess:
        return None
    for _ in range(excess):
        shrinkable = [index for index, least in enumerate(narrowest) if widths[index] > least]
        widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return widths


def _row(cells: list[Line], widths: list[int], numeric: list[bool]) -> Iterator[Line]:
    wrapped = [_wrap(cell, width) for cell, width in zip(cells, widths, strict=True)]
    for parts in zip_longest(*wrapped):
        line: Line = []
        for index, part in enumerate(part or [] for part in parts):
            if index:
                line.append(Span(" " * _GAP))
            if numeric[index]:
                line += [Span(" " * (widths[index] - _width(part))), *part]
            elif index < len(parts) - 1:
                line += [*part, Span(" " * (widths[index] - _width(part)))]
            else:
                line += part
        yield line
