"""Every field of a save, to browse and to search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.naming import fold
from civtools.common.path_syntax import split_path
from civtools.paths.nodes import Node
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Panel

_PAGE = 150


def tree(
    game: OpenGame, path: str = "", query: str = "", raw: bool = False, start: int = 0
) -> Panel:
    node = game.root.select(split_path(path))[0] if path else game.root
    found = _search(game.root, query) if query.strip() else _children(node)
    page = list(islice(found, start, start + _PAGE + 1))
    trail = [b.link(b.name_of(each), "tree", path=each.path) for each in node.lineage]
    more = b.button("More", "tree", path=path, query=query, raw=raw, start=start + _PAGE)
    return Panel(
        "All fields",
        [
            b.choice("Search", "query", query),
            b.choice(
                "An edit changes",
                "raw",
                raw,
                {False: "what goes with it", True: "that field alone"},
            ),
            *([b.row(b.link("Save", "tree"), *trail) | {"tone": "trail"}] if trail else []),
            *(
                b.field(each, _full_name(each) if query.strip() else "", raw=raw)
                for each in page[:_PAGE]
            ),
            *(
                [b.row(more)]
                if page[_PAGE:]
                else []
                if page
                else [b.text("No field matches.", "soft")]
            ),
        ],
    )


def _full_name(node: Node) -> str:
    return ": ".join(map(b.name_of, node.lineage[-2:]))


def _children(node: Node) -> Iterator[Node]:
    return (child for child in node.children() if child.in_use) if node.keys() else iter([node])


def _search(root: Node, query: str) -> Iterator[Node]:
    """Take a path as it stands. Otherwise find the fields whose paths have all of the words."""
    if "." in query:
        with suppress(CivError):
            return iter(root.select(split_path(query)))
    words = [fold(word) for word in query.replace(".", " ").split()]
    records = [root.child("game"), root.child("wonders")]
    records += (
        root.select(["civs", "*"]) + root.select(["cities", "*"]) + root.select(["unit_types", "*"])
    )
    return (
        child
        for record in records
        for start in [record.path]
        for child in record.children()
        if all(word in fold(f"{start} {child.label}") for word in words)
    )
