"""A document's tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from civtools.output.document import Details, Document, Section, Table, Text, plain_text

# A spreadsheet would evaluate a cell that starts with these. A leading apostrophe marks text.
FORMULA_STARTS = ("=", "+", "-", "@", "'")


def render_csv(document: Document) -> str:
    """Return all tables of a document, with an empty line between them."""
    return "\n".join(rows_to_csv([table.columns, *table.rows]) for table in _tables(document))


def rows_to_csv(rows: Iterable[Iterable[Text]]) -> str:
    """Return rows of cells as CSV."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_escaped, row) for row in rows)
    return file.getvalue()


def _tables(blocks: Document) -> Iterator[Table]:
    for block in blocks:
        if isinstance(block, Table):
            yield block
        elif isinstance(block, Section | Details):
            yield from _tables(block.blocks)


def _escaped(cell: Text) -> str:
    text = plain_text(cell)
    return f"'{text}" if text.startswith(FORMULA_STARTS) and not isinstance(cell, int) else text
