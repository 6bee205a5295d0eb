"""The All fields panel: every field of a save, to browse and to search."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.name_match import normalize_name
from civtools.common.path_syntax import split_path
from civtools.model.paths.nodes import Key, Node, PackedNode
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.fields import control_for, name_of
from civtools.web.panels.panel import Panel

_PAGE_SIZE = 150
_SYNONYMS: dict[Key, str] = {"treasury": "gold money", "advances": "technologies techs"}


def tree_panel(
    game: OpenGame, path: str = "", query: str = "", raw: bool = False, start: int = 0
) -> Panel:
    """Show a page of the fields below `path`, or of those that match `query`."""
    node: Node = game.root
    if path:
        node = game.root.select(split_path(path))[0]
    is_search = bool(query.strip())
    found = _search(game.root, query) if is_search else _children(node)
    label_of = _name_with_parent if is_search else name_of
    end = start + _PAGE_SIZE
    # One extra node shows whether there is another page.
    nodes = list(islice(found, start, end + 1))
    next_page = {"name": "tree", "path": path, "query": query, "raw": raw, "start": end}
    html = render(
        "tree.html",
        query=query,
        raw=raw,
        ancestors=[(name_of(each), each.path) for each in node.lineage],
        fields=[control_for(each, label_of(each), raw=raw) for each in nodes[:_PAGE_SIZE]],
        next_page=next_page if len(nodes) > _PAGE_SIZE else None,
    )
    return Panel("All fields", html)


def _name_with_parent(node: Node) -> str:
    """Return a field's name after those of its ancestors, starting with its civ or city."""
    steps = node.steps
    if len(steps) > 2:
        steps = steps[1:]
    return ": ".join(map(name_of, steps))


def _children(node: Node) -> Iterable[Node]:
    """Return the parts of a node that are in use, or the node itself if it has no parts."""
    if not node.keys():
        return [node]
    return (child for child in node.children() if child.in_use)


def _search(root: Node, query: str) -> Iterable[Node]:
    """Return the fields that match a query, which is a path or a few words."""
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
    """Yield a field if its name contains all the words, or else its flags and relations that do."""
    names = normalize_name(f"{node.label} {_SYNONYMS.get(node.key, '')}")
    missing = [word for word in words if word not in names]
    if not missing:
        yield node
    elif isinstance(node, PackedNode) or node.key == "diplomacy":
        for part in node.everything(free_slots=False):
            yield from _matches(part, missing)
