"""Edits as people write them: on a command line, in a file, or in a mapping."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import read_text


class Edit(NamedTuple):
    path: str
    value: Any


# Texts of the form PATH=VALUE, a mapping of paths to values, or edits that are already read.
Edits = Iterable[str | Edit] | Mapping[str, Any]


def as_edits(edits: Edits) -> list[Edit]:
    """Bring edits of any form into one."""
    if isinstance(edits, Mapping):
        return [Edit(path, value) for path, value in edits.items()]
    given = [edits] if isinstance(edits, str) else edits
    return [edit if isinstance(edit, Edit) else _parse(edit) for edit in given]


def _parse(text: str) -> Edit:
    path, equals, value = text.partition("=")
    if not equals:
        raise CivError(f"{text[:80]!r} is no edit: write PATH=VALUE", "bad-syntax")
    return Edit(path.strip(), value.strip())


def read_edits(file: FileName) -> list[Edit]:
    """Read one edit a line. Blank lines and those that start with # are passed over."""
    edits = []
    lines = read_text(Path(file), limits.EDIT_LIST_BYTES).splitlines()
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            with concerning(file, detail=f"line {number}"):
                edit = _parse(line)
            value = edit.value
            quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            edits.append(edit._replace(value=value[1:-1]) if quoted else edit)
    if not edits:
        raise CivError("there are no edits in it", "bad-syntax", file=file)
    return edits
