"""The raw edits that turn one save into another exactly."""

from collections.abc import Iterator
from contextlib import suppress

from civformats.errors import FormatError
from civformats.layers import LAYERS
from civformats.sve import WIDTH
from civtools.analysis.diff.selection import Selection
from civtools.common.path_syntax import join_path
from civtools.editing.patch.edits import Edit
from civtools.editing.patch.patch_file import value_text
from civtools.model.paths.nodes import Node, NumberNode, PackedNode, TextNode
from civtools.model.paths.tree import Root
from civtools.save import Save

# If more parts of a number differ, one edit sets the whole number.
_MOST_PARTS = 3


def raw_edits(old: Save, new: Save, selection: Selection) -> list[Edit]:
    """Return an edit for each selected field that differs between two saves of one edition.

    The edits use the old save's names, so those that change a name come last and use numbers.
    """
    edits, renames = [], []
    for was, now in _differing_nodes(Root(old), Root(new), selection):
        if isinstance(now, TextNode):
            renames.append(_text_edit(was, now))
        elif isinstance(now, NumberNode) and _affects_names(was, now):
            renames.append(Edit(_numeric_path(now), now.number))
        elif isinstance(now, NumberNode):
            edits.append(Edit(_shared_path(was, now), _shared_value(was, now)))
    return edits + renames


def _differing_nodes(old: Root, new: Root, selection: Selection) -> Iterator[tuple[Node, Node]]:
    # `history` only decodes the bytes of `game.history`.
    for was, now in zip(old.children(), new.children(), strict=True):
        if now.key not in ("history", "tiles"):
            yield from _differing_below(was, now, selection)
    layers = [*LAYERS, "explored"] if old.save.has_map and new.save.has_map else ["explored"]
    for layer in layers:
        values = zip(old.save.tiles.layer(layer), new.save.tiles.layer(layer), strict=True)
        for index in (index for index, (was, now) in enumerate(values) if was != now):
            address = ("tiles", f"{index % WIDTH},{index // WIDTH}", layer)
            yield from _differing_below(old.at(*address), new.at(*address), selection)


def _differing_below(old: Node, new: Node, selection: Selection) -> Iterator[tuple[Node, Node]]:
    if old.raw() == new.raw() or not selection.touches(new.address):
        return
    if isinstance(old, PackedNode) and isinstance(new, PackedNode):
        yield from _differing_parts(old, new, selection)
    elif isinstance(new, NumberNode | TextNode):
        yield old, new
    else:
        for was, now in zip(old.children(), new.children(), strict=True):
            yield from _differing_below(was, now, selection)


def _differing_parts(
    old: PackedNode, new: PackedNode, selection: Selection
) -> list[tuple[Node, Node]]:
    bits = old.number ^ new.number
    keys = [key for key, part in new.field.parts.items() if bits & part.mask]
    if selection.covers(new.address) and (len(keys) > _MOST_PARTS or _affects_names(old, new)):
        return [(old, new)]
    # Clear flags before setting any, because a city with all flags set is a free slot.
    keys.sort(key=lambda key: new.child(key).number)
    return [
        (old.child(key), new.child(key)) for key in keys if selection.covers((*new.address, key))
    ]


def _affects_names(old: Node, new: Node) -> bool:
    match new.address:
        case ("game", "human") | ("civs", _, "tribe") | ("cities", _, "name_id"):
            return True
        case ("cities", _, "status", *_):
            return old.is_leftover != new.is_leftover
    return False


def _numeric_path(node: Node) -> str:
    return join_path(*map(str, node.address))


def _shared_path(old: Node, new: Node) -> str:
    """Return a path with the names that are the same in both saves, and otherwise numbers."""
    steps = zip(old.steps, new.steps, strict=True)
    return join_path(*(now.label if was.label == now.label else str(now.key) for was, now in steps))


def _shared_value(old: Node, new: NumberNode) -> str:
    assert isinstance(old, NumberNode)
    text = value_text(new, new.number)
    return text if text == value_text(old, new.number) else str(new.number)


def _text_edit(old: Node, new: TextNode) -> Edit:
    """Return an edit of a text, or of its bytes if writing the text would give other bytes."""
    text, written = new.value(), bytearray(old.raw())
    with suppress(FormatError):
        new.field.write(written, 0, text)
    if written == new.raw() and text != old.value() and text.isprintable():
        return Edit(_numeric_path(new), text)
    return Edit(f"{_numeric_path(new)}.bytes", new.raw().hex())
