"""The inputs for the fields of a save. Each follows from the field's declaration."""

from collections.abc import Iterable, Mapping

from civtools.common.wording import printable
from civtools.model.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TextNode
from civtools.web.panels import blocks
from civtools.web.protocol_blocks import Block, FieldBase, FlagField, SelectField, TextField


def name_of(node: Node) -> str:
    """Give the label of a node: the name of what its index stands for, or else its key."""
    words = str(node.key).replace("_", " ")
    if isinstance(node.key, int):
        words = node.names[node.parent.index_type].names.get(node.key) or words
    return words[:1].upper() + words[1:]


def field(node: Node, label: str = "", *, raw: bool = False) -> Block:
    """Make the input for a node. One that has no value of its own gets a link to its parts."""
    label = label or name_of(node)
    if isinstance(node, PackedNode):
        return flags(node, label, raw=raw)

    base = base_of(node, label, raw=raw)
    if isinstance(node, PartNode) and node.is_flag:
        check_box: FlagField = {**base, "input": "flag", "value": bool(node.number)}
        return check_box
    if isinstance(node, NumberNode) and node.vocabulary.names and not node.vocabulary.numbers:
        return _select(base, node)
    if isinstance(node, NumberNode | TextNode | Computed):
        text_box: TextField = {**base, "input": "text", "value": str(node.value())}
        return text_box
    return blocks.link(label, {"name": "tree", "path": node.path}, tone="branch")


def base_of(node: Node, label: str, *, raw: bool = False) -> FieldBase:
    """Make what every input for a node has."""
    key = ".".join(map(str, node.address))
    return {"type": "field", "text": printable(label), "paths": [node.path], "key": key, "raw": raw}


def named_numbers(node: Node, label: str, names: Mapping[int, str]) -> SelectField:
    """Make a list for a number that the game has no names for, with ours."""
    number = node.value()
    options = [(str(each), name) for each, name in {number: str(number), **names}.items()]
    options.sort(key=lambda option: int(option[0]))
    return {**base_of(node, label), "input": "select", "value": str(number), "options": options}


def _select(base: FieldBase, node: NumberNode) -> SelectField:
    vocabulary = node.vocabulary
    names = dict(vocabulary.names)
    # A damaged save can hold a number that has no name.
    names.setdefault(node.number, f"{node.number}?")
    options = [
        (vocabulary.label(number), printable(name or str(number))) for number, name in names.items()
    ]
    return {**base, "input": "select", "value": vocabulary.label(node.number), "options": options}


def fields(record: Node, *names: str) -> list[Block]:
    """Make the inputs for some fields of a record, with their usual labels."""
    return [field(record.find(name)) for name in names]


def flags(node: Node, label: str, keys: Iterable[int] | None = None, *, raw: bool = False) -> Block:
    """Make a fold with the parts of a packed field, or those with `keys`. It counts those set."""
    parts = node.everything(raw) if keys is None else [node.child(key) for key in keys]
    set_count = sum(part.value() is True for part in parts)
    return blocks.fold(label, [field(part, raw=raw) for part in parts], note=set_count)


def all_fields_button(record: Node) -> Block:
    """Make the button that leads to every field of a record."""
    return blocks.technical(blocks.button("All fields", {"name": "tree", "path": record.path}))
