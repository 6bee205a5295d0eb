"""A document as GitHub-flavored Markdown."""

import re
from collections.abc import Iterable, Iterator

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
    plain_text,
    spans,
)

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")
_BLOCK_MARKER = re.compile(r"^(?:[#+=-]|\d+(?=[.)](?: |$)))")
# Sites turn these into mentions, links and emoji even if they are escaped, but not in code.
_AUTOLINK = re.compile(r"(?i)(\S*(?:@|://|www\.|#\d|:[a-z_+-]+:)\S*)")


def render_markdown(document: Document) -> str:
    """Return a document as Markdown."""
    return "\n\n".join(filter(None, _blocks(document, level=4))) + "\n"


def _blocks(blocks: Iterable[Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Headline():
                yield f"### {_inline(block.text)}"
            case Paragraph():
                yield _inline(block.text)
            case Notice():
                yield f"> {_inline(block.text)}"
            case Fields():
                rows = [(_inline(label), _inline(value)) for label, value in block.rows]
                yield "\n".join(
                    f"- **{label}** {value}" if label else f"- {value}" for label, value in rows
                )
            case Table():
                yield "\n".join(_table(block))
            case List():
                yield "\n".join(_list(block))
            case Preformatted():
                text = "\n".join(map(plain_text, block.lines))
                fence = _fence(text, shortest=3)
                yield f"{fence}\n{text}\n{fence}"
            case Section():
                yield f"{'#' * min(level, 6)} {_inline(block.title)}"
                yield from _blocks(block.blocks, level + 1)
            case Details():
                # Only with the empty lines is the title read as Markdown.
                yield from ("<details><summary>", _inline(block.title), "</summary>")
                yield from _blocks(block.blocks, level + 1)
                yield "</details>"


def _table(table: Table) -> Iterator[str]:
    if table.rows:
        rule = ["--:" if table.is_numeric(index) else "---" for index in range(len(table.columns))]
        head, *body = [
            [_inline(cell, "\\|") for cell in row] for row in (table.columns, *table.rows)
        ]
        yield from (f"| {' | '.join(cells)} |" for cells in (head, rule, *body))


def _list(items: List) -> Iterator[str]:
    for number, item in enumerate(items, start=1):
        marker = f"{number}. " if items.is_numbered else "- "
        yield marker + _inline(item.text)
        yield from (f"{' ' * len(marker)}- {_inline(line)}" for line in item.lines)


def _inline(text: Text, pipe: str = "|") -> str:
    """Return escaped text. `pipe` is how to write one in code, which differs within a table."""
    runs: list[Span] = []
    for span in filter(lambda each: each.text, spans(text)):
        # Neighboring spans are joined, or two harmless halves could form markup.
        if runs and runs[-1].is_code == span.is_code:
            span = Span(runs.pop().text + span.text, is_code=span.is_code)
        runs.append(span)
    parts = []
    for run in runs:
        pieces = ["", run.text] if run.is_code else _AUTOLINK.split(run.text)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                parts.append(_SPECIAL.sub(r"\\\g<0>", piece))
            else:
                # Two code spans that touch would read as one fence.
                separator = " " if "".join(parts).endswith("`") else ""
                parts.append(separator + _code(piece).replace("|", pipe))
    return _BLOCK_MARKER.sub(_escape_marker, "".join(parts).strip())


def _escape_marker(marker: re.Match[str]) -> str:
    return f"{marker[0]}\\" if marker[0].isdecimal() else f"\\{marker[0]}"


def _code(text: str) -> str:
    fence = _fence(text, shortest=1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
