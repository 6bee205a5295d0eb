"""Edits as people write them: on a command line, in a file, or in a mapping."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast, get_args

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import read_text
from civtools.editing.sheets.reading import Sheet
from civtools.model.save import Save

Operator = Literal["=", "+=", "-="]
# Read backward from the "=": the signs of an operator. A path may end in ".*", "]" or "'".
_SIGNS_REVERSED = re.compile(r"(?:(?!\*\.)[^\w\]'])*")


class Edit(NamedTuple):
    path: str
    value: Any
    operator: Operator = "="


# Texts of the form PATH=VALUE, a mapping of paths to values, or edits that are already read.
Edits = Iterable[str | Edit | Sheet] | Mapping[str, Any]


def as_edits(edits: Edits, save: Save) -> Iterator[Edit]:
    """Bring edits of any form into one. A table's edits are the cells that differ from the save."""
    if isinstance(edits, Mapping):
        yield from (_edit(target, value) for target, value in edits.items())
        return
    for edit in [edits] if isinstance(edits, str) else edits:
        if isinstance(edit, Sheet):
            yield from (Edit(*each) for each in edit.differences(save))
        else:
            yield edit if isinstance(edit, Edit) else _parse(edit)


def _parse(text: str) -> Edit:
    target, equals, value = text.partition("=")
    if not equals:
        raise CivError(f"{text[:80]!r} is no edit: write PATH=VALUE", "bad-syntax")
    return _edit(target, value.strip())


def _edit(target: str, value: Any) -> Edit:
    # Names are matched without their punctuation, so a stray sign would vanish unnoticed.
    signs = _SIGNS_REVERSED.match(target[::-1])
    path = target[: len(target) - signs.end() if signs else None] or target
    operator = "".join(target[len(path) :].split()) + "="
    if operator not in get_args(Operator):
        cause = f"there is no operator {operator[:20]}: use =, += or -="
        raise CivError(cause, "bad-syntax", path=path.strip()[:200])
    return Edit(path.strip(), value, cast(Operator, operator))


def read_edits(file: FileName) -> list[Edit | Sheet]:
    """Read a table from a .csv file, or else one edit a line, with # for comments."""
    text = read_text(Path(file), limits.EDIT_LIST_BYTES)
    if Path(file).suffix.lower() in (".csv", ".tsv"):
        return [Sheet(text, file)]
    edits: list[Edit | Sheet] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            with concerning(file, detail=f"line {number}"):
                edit = _parse(line)
            value = edit.value
            quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            edits.append(edit._replace(value=value[1:-1]) if quoted else edit)
    if not edits:
        raise CivError("there are no edits in it", "bad-syntax", file=file)
    return edits
