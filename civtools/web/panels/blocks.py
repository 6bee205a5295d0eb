"""The parts that panels are made of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from civtools.common.wording import printable
from civtools.model.geometry import Position
from civtools.model.save import City, Civ
from civtools.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TextNode

Block = dict[str, Any]
Cell = Block | str | int


class Panel(NamedTuple):
    """`lit` and `layer` are for the map. A `world` takes the place of the game's own."""

    title: str
    blocks: Sequence[Block]
    lit: Sequence[Position] = ()
    layer: str = ""
    world: dict[str, Any] | None = None


def text(words: object, tone: str = "") -> Block:
    return {"type": "text", "text": printable(str(words)), "tone": tone}


def heading(words: str) -> Block:
    return {"type": "heading", "text": printable(words)}


def row(*blocks: Block) -> Block:
    return {"type": "row", "blocks": blocks}


def fold(title: str, blocks: Iterable[Block], *, is_open: bool = False) -> Block:
    """A long one gets a box to filter it."""
    return {"type": "fold", "text": printable(title), "blocks": list(blocks), "open": is_open}


def table(head: Sequence[str], rows: Iterable[Sequence[Cell]], style: str = "") -> Block:
    cells = [[printable(each) if isinstance(each, str) else each for each in line] for line in rows]
    return {"type": "table", "head": list(map(printable, head)), "rows": cells, "style": style}


def link(words: str, name: str, *, badge: int | None = None, **params: object) -> Block:
    """Leads to another panel."""
    return {
        "type": "link",
        "text": printable(words),
        "to": {"name": name, **params},
        "badge": badge,
    }


def button(words: str, name: str, **params: object) -> Block:
    return link(words, name, badge=None, **params) | {"tone": "button"}


def civ_link(civ: Civ) -> Block:
    return link(civ.title, "civ", badge=civ.slot, slot=civ.slot)


def city_link(city: City) -> Block:
    return link(city.title, "city", badge=city.owner, slot=city.slot)


def spot(words: object, places: Iterable[tuple[int, int]], tone: str = "") -> Block:
    """A line that lights up its places."""
    on_map = [place for place in places if Position(*place).on_map]
    return text(words, tone) | ({"type": "spot", "places": on_map} if on_map else {})


def action(words: str, *step: object, then: Mapping[str, object] | None = None) -> Block:
    """Makes an edit. Where an argument is None, a tile is picked for it first."""
    return {"type": "action", "text": printable(words), "step": step, "then": then}


def choice(
    label: str, param: str, value: object, options: Mapping[Any, str] | None = None
) -> Block:
    """Sets a parameter of the panel itself: from some options, or else as text."""
    listed = options and [[key, printable(name)] for key, name in options.items()]
    return {"type": "choice", "text": label, "param": param, "value": value, "options": listed}


def name_of(node: Node) -> str:
    name = node.names[node.parent.axis].names.get(node.key) if isinstance(node.key, int) else None
    words = name or str(node.key).replace("_", " ")
    return words[:1].upper() + words[1:]


def field(node: Node, label: str = "", *, raw: bool = False) -> Block:
    """Edits a node, with the kind of input that its declaration calls for."""
    label = label or name_of(node)
    if isinstance(node, PackedNode):
        return flags(node, label, raw=raw)
    block = {"type": "field", "text": printable(label), "path": node.path, "raw": raw}
    block["key"] = ".".join(map(str, node.address))
    if isinstance(node, PartNode) and node.is_flag:
        return block | {"input": "flag", "value": bool(node.number)}
    if isinstance(node, NumberNode) and node.vocabulary.names and not node.vocabulary.numbers:
        words = node.vocabulary
        names = {**words.names, node.number: words.names.get(node.number, f"{node.number}?")}
        options = [[words.label(key), printable(name or str(key))] for key, name in names.items()]
        return block | {"input": "select", "value": words.label(node.number), "options": options}
    if isinstance(node, NumberNode | TextNode | Computed):
        return block | {"input": "text", "value": str(node.value())}
    return link(label, "tree", path=node.path) | {"tone": "branch"}


def fields(record: Node, *names: str) -> list[Block]:
    """Each name is that of a field, or `field:Label`."""
    parts = (name.partition(":") for name in names)
    return [field(record.find(name), label) for name, _, label in parts]


def flags(node: Node, label: str, keys: Iterable[int] | None = None, *, raw: bool = False) -> Block:
    parts = node.everything(raw) if keys is None else [node.child(key) for key in keys]
    count = sum(part.value() is True for part in parts)
    return fold(label, (field(part, raw=raw) for part in parts)) | {"note": str(count)}
