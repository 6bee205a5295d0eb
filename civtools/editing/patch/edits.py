"""Parsing edits from a command line, a file or a mapping, and applying their operators."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, Literal, NamedTuple, cast, get_args

from civtools.common.errors import CivError, FileName, error_context
from civtools.common.name_match import as_integer
from civtools.editing.sheets.sheet import Sheet
from civtools.model.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TableNode

Operator = Literal["=", "+=", "-=", "*="]
# The valid endings of a path, other than a letter or a digit.
_PATH_ENDINGS = ("_", "]", "'", ".*")
_FACTOR = re.compile(r"(?P<number>[0-9]{1,9}(\.[0-9]{1,20})?|\.[0-9]{1,20}) ?(?P<percent>%?)")


class Edit(NamedTuple):
    """A value for a path. The `operator` sets, adds, subtracts or multiplies by it.

    An edit from a file has its `file` and `line`. `needs_raw` is true for one from a raw patch.
    """

    path: str
    value: Any
    operator: Operator = "="
    file: FileName | None = None
    line: int = 0
    needs_raw: bool = False

    def __str__(self) -> str:
        return f"{self.path}{self.operator}{self.value}"

    def error_context(self) -> AbstractContextManager[None]:
        """Return a context that adds the edit's path, file and line to errors."""
        detail = f"line {self.line}" if self.line else ""
        return error_context(self.file, path=self.path, detail=detail)


# PATH=VALUE strings, a mapping of paths to values, or edits that are already parsed.
Edits = Iterable[str | Edit | Sheet] | Mapping[str, Any]


def as_edits(edits: Edits) -> Iterator[Edit | Sheet]:
    """Parse edits in any form. Tables are yielded unchanged: their edits depend on the save."""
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
        raise CivError(f"{text[:80]!r} is not a valid edit: expected PATH=VALUE", "bad-syntax")
    return _edit(target, value.strip())


def _edit(target: str, value: Any) -> Edit:
    """Return an edit from a value and the text before its `=`, such as `human.gold +`."""
    # Names are matched without their punctuation, so a stray symbol would be ignored silently.
    end = _end_of_path(target)
    path = target[:end].strip()
    symbols = "".join(target[end:].split())
    operator = f"{symbols}="
    if operator not in get_args(Operator):
        cause = f"there is no operator {operator[:20]}"
        raise CivError(cause, "bad-syntax", path=path[:200], hint="use =, +=, -= or *=")
    return Edit(path, value, cast(Operator, operator))


def _end_of_path(target: str) -> int:
    """Return the index where the operator begins. Text that is all symbols counts as a path."""
    for end in range(len(target), 0, -1):
        if target[end - 1].isalnum() or target.endswith(_PATH_ENDINGS, 0, end):
            return end
    return len(target)


def is_link_list(node: Node) -> bool:
    """Return whether a node is a fixed-length list padded with "none", such as `routes`."""
    if not isinstance(node, TableNode) or node.index_type:
        return False
    first = node.child(0)
    return isinstance(first, NumberNode) and "none" in first.vocabulary.names.values()


def apply_operator(node: Node, operator: Operator, value: Any, present: Any) -> Any:
    """Return the result of `+=`, `-=` or `*=`. `present` is the value after pending edits."""
    if operator == "*=":
        if isinstance(node, PackedNode) or not _is_quantity(node):
            raise CivError("*= needs a number, and this field is not one", "bad-value")
        return math.floor(present * _parse_factor(value) + Fraction(1, 2))
    if isinstance(node, PackedNode):
        return _apply_to_flags(node, operator, value, present)
    if is_link_list(node):
        return _apply_to_links(node, operator, value)
    if not _is_quantity(node):
        raise CivError(
            f"{operator} needs a number, a set of flags or a list, and this field is not one",
            "bad-value",
        )
    is_rate = str(node.key).endswith("_rate")
    amount = node.names.number("tenths" if is_rate else "", value)
    if operator == "+=":
        return present + amount
    return present - amount


def _parse_factor(value: object) -> Fraction:
    match = _FACTOR.fullmatch(str(value))
    if not match:
        cause = f"{str(value)[:80]!r} is not a valid factor"
        raise CivError(cause, "bad-value", hint="write one such as 2, 1.5 or 150%")
    return Fraction(match["number"]) / (100 if match["percent"] else 1)


def _apply_to_flags(node: PackedNode, operator: Operator, value: Any, present: int) -> int:
    if isinstance(value, int) or as_integer(str(value)) is not None:
        raise CivError(f"{operator} takes the names of flags here, not a number", "bad-value")
    mask = node.parse(value)
    if operator == "+=":
        return present | mask
    return present & ~mask


def _apply_to_links(node: Node, operator: Operator, value: Any) -> list[int]:
    no_link = _parse_link(node, None)
    present = [link for link in link_list(node, node.value()) if link != no_link]
    given = [link for link in link_list(node, value) if link != no_link]
    if operator == "+=":
        return present + [link for link in given if link not in present]
    return [link for link in present if link not in given]


def _is_quantity(node: Node) -> bool:
    """Return whether a node is a quantity, as opposed to a flag or an id."""
    if isinstance(node, PartNode) and node.is_flag:
        return False
    if isinstance(node, NumberNode):
        return not node.vocabulary.names
    return isinstance(node, Computed) and type(node.value()) is int


def link_list(node: Node, value: Any) -> list[int]:
    """Parse links from a list or from comma-separated text, and pad them with "none"."""
    links = [_parse_link(node, item) for item in _as_items(value)]
    capacity = len(node.keys())
    if len(links) > capacity:
        raise CivError(
            f"too many items: got {len(links)}, but the list holds {capacity} at most", "bad-value"
        )
    while len(links) < capacity:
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
