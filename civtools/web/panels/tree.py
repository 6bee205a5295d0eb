"""The All fields panel: every field of a save, to browse and to search."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.name_match import normalize_name
from civtools.common.path_syntax import split_path
from civtools.model.paths.nodes import Key, Node, PackedNode
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.fields import field, name_of
from civtools.web.protocol_addresses import TreeAddress
from civtools.web.protocol_blocks import Block

_PAGE_SIZE = 150
_EVERYDAY_NAMES: dict[Key, str] = {"treasury": "gold money", "advances": "technologies techs"}
_EDIT_MODES = {False: "what goes with it", True: "that field alone"}


def tree_panel(
    game: OpenGame, path: str = "", query: str = "", raw: bool = False, start: int = 0
) -> Panel:
    """Show a page of the fields below `path`, or of those that match `query`."""
    node: Node = game.root
    if path:
        node = game.root.select(split_path(path))[0]
    content: list[Block] = [
        blocks.text_box("Search", "query", query),
        blocks.choice("An edit changes", "raw", raw, _EDIT_MODES),
    ]
    if node.lineage:
        content.append(_breadcrumbs(node))

    is_search = bool(query.strip())
    found = _search(game.root, query) if is_search else _children(node)
    end = start + _PAGE_SIZE
    # The one node too many tells that there is another page.
    page = list(islice(found, start, end + 1))
    for each in page[:_PAGE_SIZE]:
        label = _name_with_parent(each) if is_search else name_of(each)
        content.append(field(each, label, raw=raw))

    if not page:
        content.append(blocks.text("No field matches.", "soft"))
    if len(page) > _PAGE_SIZE:
        more: TreeAddress = {"name": "tree", "path": path, "query": query, "raw": raw, "start": end}
        content.append(blocks.row(blocks.button("More", more)))
    return Panel("All fields", content)


def _breadcrumbs(node: Node) -> Block:
    links = [blocks.link("Save", {"name": "tree"})]
    for ancestor in node.lineage:
        links.append(blocks.link(name_of(ancestor), {"name": "tree", "path": ancestor.path}))
    return {"type": "row", "blocks": links, "tone": "trail"}


def _name_with_parent(node: Node) -> str:
    """Name a field with all that it lies in, from its civ or city on."""
    steps = node.steps
    if len(steps) > 2:
        steps = steps[1:]
    return ": ".join(map(name_of, steps))


def _children(node: Node) -> Iterable[Node]:
    """Go through the parts of a node that are in use. One with no parts stands for itself."""
    if not node.keys():
        return [node]
    return (child for child in node.children() if child.in_use)


def _search(root: Node, query: str) -> Iterable[Node]:
    """Find the fields for a query, which is a path or else some words."""
    if "." in query:
        with suppress(CivError):
            return root.select(split_path(query))
    words = [normalize_name(word) for word in query.replace(".", " ").split()]
    return _fields_with_words(root, words)


def _fields_with_words(root: Node, words: list[str]) -> Iterator[Node]:
    records = [root.child("game"), root.child("wonders")]
    for table in ("civs", "cities", "unit_types"):
        records += root.select([table, "*"])
    for record in records:
        record_words = normalize_name(record.path)
        wanted = [word for word in words if word not in record_words]
        for child in record.children():
            yield from _matches(child, wanted)


def _matches(node: Node, words: list[str]) -> Iterator[Node]:
    """Find a field if its name has all of some words, or else its flags and relations that have."""
    names = normalize_name(f"{node.label} {_EVERYDAY_NAMES.get(node.key, '')}")
    missing = [word for word in words if word not in names]
    if not missing:
        yield node
    elif isinstance(node, PackedNode) or node.key == "diplomacy":
        for part in node.everything(free_slots=False):
            yield from _matches(part, missing)
