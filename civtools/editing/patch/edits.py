"""Edits as people write them: on a command line, in a file, or in a mapping."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast, get_args

from civtools.common import limits
from civtools.common.errors import CivError, FileName, error_context
from civtools.common.files import read_text
from civtools.common.naming import as_integer
from civtools.editing.sheets.reading import Sheet
from civtools.model.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TableNode

Operator = Literal["=", "+=", "-="]
# What a path may end in, besides a letter or a digit.
_PATH_ENDINGS = ("_", "]", "'", ".*")


class Edit(NamedTuple):
    """One value for one path. The `operator` sets it, adds it or takes it away."""

    path: str
    value: Any
    operator: Operator = "="


# Texts of the form PATH=VALUE, a mapping of paths to values, or edits that are already read.
Edits = Iterable[str | Edit | Sheet] | Mapping[str, Any]


def as_edits(edits: Edits) -> Iterator[Edit | Sheet]:
    """Parse edits of any form. Tables are passed on, because their edits depend on the save."""
    if isinstance(edits, Mapping):
        for target, value in edits.items():
            yield _edit(target, value)
        return
    if isinstance(edits, str):
        edits = [edits]
    for edit in edits:
        yield edit if isinstance(edit, Edit | Sheet) else parse_edit(edit)


def parse_edit(text: str) -> Edit:
    """Parse one `PATH=VALUE`."""
    target, equals, value = text.partition("=")
    if not equals:
        raise CivError(f"{text[:80]!r} is no edit: write PATH=VALUE", "bad-syntax")
    return _edit(target, value.strip())


def _edit(target: str, value: Any) -> Edit:
    """Make an edit of what stands before the "=", such as `human.gold +`, and a value."""
    # Names are matched without their punctuation, so a stray sign would vanish unnoticed.
    end = _end_of_path(target)
    path = target[:end].strip()
    signs = "".join(target[end:].split())
    operator = f"{signs}="
    if operator not in get_args(Operator):
        cause = f"there is no operator {operator[:20]}: use =, += or -="
        raise CivError(cause, "bad-syntax", path=path[:200])
    return Edit(path, value, cast(Operator, operator))


def _end_of_path(target: str) -> int:
    """Find where the signs of an operator begin. A text of signs alone counts as a path."""
    for end in range(len(target), 0, -1):
        if target[end - 1].isalnum() or target.endswith(_PATH_ENDINGS, 0, end):
            return end
    return len(target)


def read_edits(file: FileName) -> list[Edit | Sheet]:
    """Read a table from a .csv file, or else one edit a line, with # for comments."""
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
        raise CivError("there are no edits in it", "bad-syntax", file=file)
    return edits


def _without_quotes(text: str) -> str:
    for quote in ('"', "'"):
        if len(text) > 1 and text.startswith(quote) and text.endswith(quote):
            return text[1:-1]
    return text


def is_link_list(node: Node) -> bool:
    """Tell whether a node is a short list that is filled up with "none", as `routes` is."""
    if not isinstance(node, TableNode) or node.index_type:
        return False
    first = node.child(0)
    return isinstance(first, NumberNode) and "none" in first.vocabulary.names.values()


def combined(node: Node, operator: Operator, value: Any, present: Any) -> Any:
    """Apply `+=` or `-=`. `present` is the value of a number, as edits still under way have it."""
    if isinstance(node, PackedNode):
        return _combined_flags(node, operator, value, present)
    if is_link_list(node):
        return _combined_links(node, operator, value)
    if not _is_quantity(node):
        raise CivError(f"{operator} needs a number, flags or a list, and this is none", "bad-value")
    is_rate = str(node.key).endswith("_rate")
    amount = node.names.number("tenths" if is_rate else "", value)
    if operator == "+=":
        return present + amount
    return present - amount


def _combined_flags(node: PackedNode, operator: Operator, value: Any, present: int) -> int:
    if isinstance(value, int) or as_integer(str(value)) is not None:
        raise CivError(f"{operator} takes the names of flags here, not a number", "bad-value")
    mask = node.parse(value)
    if operator == "+=":
        return present | mask
    return present & ~mask


def _combined_links(node: Node, operator: Operator, value: Any) -> list[int]:
    no_link = _parse_link(node, None)
    present = [link for link in link_list(node, node.value()) if link != no_link]
    given = [link for link in link_list(node, value) if link != no_link]
    if operator == "+=":
        return present + [link for link in given if link not in present]
    return [link for link in present if link not in given]


def _is_quantity(node: Node) -> bool:
    """Tell whether a node is a number that counts something, and is no flag or id."""
    if isinstance(node, PartNode) and node.is_flag:
        return False
    if isinstance(node, NumberNode):
        return not node.vocabulary.names
    return isinstance(node, Computed) and type(node.value()) is int


def link_list(node: Node, value: Any) -> list[int]:
    """Read links from a list, or from text with commas, and fill them up with "none"."""
    links = [_parse_link(node, item) for item in _as_items(value)]
    room = len(node.keys())
    if len(links) > room:
        raise CivError(f"it holds {room} at most, not {len(links)}", "bad-value")
    while len(links) < room:
        links.append(_parse_link(node, None))
    return links


def _as_items(value: Any) -> Sequence[Any]:
    if isinstance(value, str):
        return value.split(",")
    if isinstance(value, list | tuple):
        return value
    return [value]


def _parse_link(links: Node, value: Any) -> int:
    first = links.child(0)
    assert isinstance(first, NumberNode)
    return first.parse(value)
