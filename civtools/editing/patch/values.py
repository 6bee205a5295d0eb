"""Working out a field's new value where an edit gives it in terms of the old one."""

from collections.abc import Sequence
from typing import Any

from civtools.common.errors import CivError
from civtools.common.naming import as_integer
from civtools.editing.patch.edits import Operator
from civtools.model.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TableNode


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
