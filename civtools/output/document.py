"""The blocks that a document is made of. All text is literal: the renderers escape it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from civtools.common.wording import printable

Tone = Literal["", "strong", "muted", "good", "warning", "error"]


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text with a meaning that a renderer may show.

    is_code: it is a path, a file name or a command.
    civ: the slot of the civ whose color it takes.
    places: the tiles that it refers to, which a page can highlight on its map.
    path: the record that it names, such as `cities.12`, which the editor links to.
    colors: the foreground and background of a map's tiles, as `#rrggbb`. They override `civ`.
    """

    text: str
    tone: Tone = ""
    is_code: bool = False
    civ: int | None = None
    places: Sequence[tuple[int, int]] = ()
    path: str = ""
    colors: tuple[str, str] | None = None


# One line of text. A list is concatenated, None is empty, and a bool is "yes" or "no".
Text = str | int | Span | list["Text"] | None


@dataclass(frozen=True)
class Headline:
    """The answer, in one line."""

    text: Text
    tone: Tone = "strong"


@dataclass(frozen=True)
class Paragraph:
    """A sentence or two, for a cause or a story."""

    text: Text
    tone: Tone = ""


@dataclass(frozen=True)
class Notice:
    """A warning, an error or a side remark. Consecutive notices stay together."""

    text: Text
    tone: Tone = "warning"


@dataclass(frozen=True)
class Fields:
    """Labelled values."""

    rows: Sequence[tuple[str, Text]]


@dataclass(frozen=True)
class Table:
    """Rows under column titles. A column that has an `int` is aligned to the right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Text]]

    def is_numeric(self, column: int) -> bool:
        """Return whether a column has numbers."""
        return any(type(row[column]) is int for row in self.rows)


@dataclass(frozen=True)
class Item:
    """An item of a list that has further lines under it."""

    text: Text
    lines: Sequence[Text] = ()


@dataclass(frozen=True)
class List:
    """A list of items. A generator of them is rendered as it goes."""

    items: Iterable[Text | Item]
    is_numbered: bool = False

    def __iter__(self) -> Iterator[Item]:
        return (item if isinstance(item, Item) else Item(item) for item in self.items)


@dataclass(frozen=True)
class Preformatted:
    """Lines in a fixed-width font, which are never wrapped: a map, a hex dump or a command."""

    lines: Iterable[Text]


@dataclass(frozen=True)
class Section:
    """Blocks under a heading."""

    title: Text
    blocks: Iterable[Block]


@dataclass(frozen=True)
class Details:
    """A section that is collapsed. A terminal shows it only with `--all`.

    Pass a generator, so that the blocks are built only if they are shown.
    """

    title: str
    blocks: Iterable[Block]


Block = Headline | Paragraph | Notice | Fields | Table | List | Preformatted | Section | Details
# A document may be a generator, so it can be rendered only once.
Document = Iterable[Block]


def code(text: object) -> Span:
    """Return a span for a path, a file name or a command."""
    return Span(str(text), is_code=True)


def spans(text: Text, tone: Tone = "") -> list[Span]:
    """Return a text as a flat list of spans, with control characters spelled out."""
    if isinstance(text, list):
        return [span for part in text for span in spans(part, tone)]
    if isinstance(text, Span):
        return [replace(text, text=printable(text.text), tone=text.tone or tone)]
    if isinstance(text, bool):
        text = "yes" if text else "no"
    return [] if text is None else [Span(printable(str(text)), tone)]


def abridge(document: Document, limit: int, is_collapsed: bool = False) -> Iterator[Block]:
    """Yield a document with at most `limit` lines in each list of its collapsed sections."""
    for block in document:
        if isinstance(block, Section | Details):
            is_inside = is_collapsed or isinstance(block, Details)
            yield replace(block, blocks=abridge(block.blocks, limit, is_inside))
        elif is_collapsed and isinstance(block, List | Preformatted):
            lines: Iterator[Any] = iter(block if isinstance(block, List) else block.lines)
            shown = list(islice(lines, limit))
            yield replace(block, items=shown) if isinstance(block, List) else Preformatted(shown)
            if list(islice(lines, 1)):
                yield Notice(f"Only the first {limit:,} lines are shown.", "muted")
        else:
            yield block


def plain_text(text: Text) -> str:
    """Return a text without its styles."""
    return "".join(span.text for span in spans(text))
