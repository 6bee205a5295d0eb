"""The patch file: a version line, and then one edit per line."""

import re
from pathlib import Path

from civtools.common import limits
from civtools.common.arguments import BinaryFile
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.files import decode_text, read_file
from civtools.common.name_match import normalize_name
from civtools.editing.patch.edits import Edit, parse_edit
from civtools.editing.sheets.sheet import Sheet
from civtools.model.paths.nodes import NumberNode, PackedNode, PartNode
from civtools.model.vocabulary import ROLES

VERSION = 1
_VERSION_LINE = re.compile(r"#\s*civtools (?P<raw>raw )?patch, version (?P<version>\S+)", re.I)
_TRAILING_COMMENT = re.compile(r"\s#(\s.*)?$")
# The values of these fields are free text, in which a # does not start a comment.
_TEXT_FIELDS = {"name", "leader", "adjective", "citynames", "new"}
_PLAIN_NAME = re.compile(r"\w[\w .'-]*")
_TABLE_SUFFIXES = (".csv", ".tsv")


def version_line(raw: bool) -> str:
    """Return the first line of a patch file."""
    return f"# civtools {'raw ' if raw else ''}patch, version {VERSION}"


def read_edits(file: FileName | BinaryFile) -> list[Edit | Sheet]:
    """Read a patch file: one edit per line, with # for comments. A .csv file is read as a table."""
    if isinstance(file, BinaryFile):
        name = str(getattr(file, "name", "<input>"))
        return parse_edits(file.read(limits.EDIT_LIST_BYTES + 1), name)
    return parse_edits(read_file(Path(file), limits.EDIT_LIST_BYTES), file)


def parse_edits(data: bytes, file: FileName) -> list[Edit | Sheet]:
    """Parse the contents of a file, as `read_edits` does."""
    with error_context(file):
        if len(data) > limits.EDIT_LIST_BYTES:
            raise CivError(f"too large: the limit is {limits.EDIT_LIST_BYTES:,} bytes", "too-large")
        text = decode_text(data)
    if Path(file).suffix.lower() in _TABLE_SUFFIXES:
        return [Sheet(text, file)]
    edits: list[Edit | Sheet] = []
    has_version = needs_raw = False
    # Files that were joined with `cat` or `copy` have a mark and a version line in the middle.
    for number, line in enumerate(text.replace("\ufeff", "").splitlines(), start=1):
        # DOS editors end a file with Ctrl-Z.
        line = line.removesuffix("\x1a").strip()
        with error_context(file, detail=f"line {number}"):
            if header := _VERSION_LINE.fullmatch(line):
                _require_known_version(header["version"])
                has_version, needs_raw = True, bool(header["raw"])
            elif line and not line.startswith("#"):
                edit = _parse_line(line)
                edits.append(edit._replace(file=file, line=number, needs_raw=needs_raw))
    if not edits and not has_version:
        raise CivError("the file has no edits", "bad-syntax", file=file)
    return edits


def _require_known_version(version: str) -> None:
    if version != str(VERSION):
        cause = f"this patch has version {version[:20]}, but only version {VERSION} is supported"
        raise CivError(cause, "bad-format", hint="upgrade civtools")


def _parse_line(line: str) -> Edit:
    edit = parse_edit(line)
    value = edit.value
    if _TEXT_FIELDS.isdisjoint(map(normalize_name, edit.path.split(".")[-2:])):
        value = _TRAILING_COMMENT.sub("", value).rstrip()
    return edit._replace(value=_without_quotes(value))


def format_edit(edit: Edit) -> str:
    """Return an edit as a line that is read back as the same edit."""
    value = str(edit.value)
    if value != _without_quotes(value.strip()):
        value = f'"{value}"'
    return str(edit._replace(value=value))


def value_text(node: NumberNode, number: int) -> str:
    """Return a number as a value for a field: by name, if the name is safe in a patch file."""
    if isinstance(node, PackedNode):
        return f"0x{number:0{2 * node.field.size}X}"
    if isinstance(node, PartNode) and node.is_flag:
        return "true" if number else "false"
    word = str((ROLES if node.field.value_type == "role" else node.vocabulary).word(number))
    return word if _PLAIN_NAME.fullmatch(word) else str(number)


def _without_quotes(text: str) -> str:
    for quote in ('"', "'"):
        if len(text) > 1 and text.startswith(quote) and text.endswith(quote):
            return text[1:-1]
    return text
