"""The patch file: a list of edits, one per line."""

from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.files import read_text
from civtools.editing.patch.edits import Edit, parse_edit
from civtools.editing.sheets.sheet import Sheet


def read_edits(file: FileName) -> list[Edit | Sheet]:
    """Read a table from a .csv file, or else one edit per line, with # for comments."""
    text = read_text(Path(file), limits.EDIT_LIST_BYTES)
    if Path(file).suffix.lower() in (".csv", ".tsv"):
        return [Sheet(text, file)]
    edits: list[Edit | Sheet] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        with error_context(file, detail=f"line {number}"):
            edit = parse_edit(line)
        edits.append(edit._replace(value=_without_quotes(edit.value)))
    if not edits:
        raise CivError("the file has no edits", "bad-syntax", file=file)
    return edits


def _without_quotes(text: str) -> str:
    for quote in ('"', "'"):
        if len(text) > 1 and text.startswith(quote) and text.endswith(quote):
            return text[1:-1]
    return text
