"""Working out a field's new value where an edit gives it in terms of the old one."""

from typing import Any

from civtools.common.errors import CivError
from civtools.common.naming import as_integer
from civtools.editing.patch.edits import Operator
from civtools.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TableNode


def is_link_list(node: Node) -> bool:
    """Tell whether a node is a short list that is filled up with "none", as `routes` is."""
    if not isinstance(node, TableNode) or node.axis:
        return False
    first = node.child(0)
    return isinstance(first, NumberNode) and "none" in first.vocabulary.names.values()


def combined(node: Node, operator: Operator, value: Any, present: Any) -> Any:
    """Apply `+=` or `-=`. `present` is the value of a number, as edits still under way have it."""
    adding = operator == "+="
    if isinstance(node, PackedNode):
        if isinstance(value, int) or as_integer(str(value)) is not None:
            raise CivError(f"{operator} takes the names of flags here, not a number", "bad-value")
        mask = node.parse(value)
        return present | mask if adding else present & ~mask
    if is_link_list(node):
        links, given = (link_list(node, each) for each in (node.value(), value))
        none = link_list(node, [])[0]
        kept = [link for link in links if link != none and (adding or link not in given)]
        return kept + [link for link in given if adding and link not in (none, *kept)]
    if not _is_quantity(node):
        raise CivError(f"{operator} needs a number, flags or a list, and this is none", "bad-value")
    return present + node.names.number("", value) * (1 if adding else -1)


def _is_quantity(node: Node) -> bool:
    if isinstance(node, PartNode) and node.is_flag:
        return False
    is_plain = isinstance(node, NumberNode) and not node.vocabulary.names
    return is_plain or (isinstance(node, Computed) and type(node.value()) is int)


def link_list(node: Node, value: Any) -> list[int]:
    """Read links from a list, or from text with commas, and fill them up with "none"."""
    first, count = node.child(0), len(node.keys())
    assert isinstance(first, NumberNode)
    items = value.split(",") if isinstance(value, str) else value
    links = list(map(first.parse, items if isinstance(items, list | tuple) else [items]))
    if len(links) > count:
        raise CivError(f"it holds {count} at most, not {len(links)}", "bad-value")
    return links + [first.parse(None)] * (count - len(links))
