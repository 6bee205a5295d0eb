"""Walking two saves side by side, down to the fields whose bytes differ."""

from collections.abc import Iterator
from typing import NamedTuple

from civformats.layers import LAYERS
from civformats.sve import HISTORY_SIZE
from civtools.model.geometry import Position
from civtools.model.nodes import Key, Node, PackedNode, PartNode, StructNode, TextNode
from civtools.model.save import Save
from civtools.model.tree import FILE_FACTS, HistoryNode, Root, TilesNode


class FieldPair(NamedTuple):
    """One place in both saves. A side is None where the record does not exist there."""

    path: str
    address: tuple[Key, ...]
    old: Node | None
    new: Node | None
    leftover: bool = False


def differing_fields(old: Save, new: Save) -> list[FieldPair]:
    roots = Root(old), Root(new)
    pairs = []
    for name in FILE_FACTS:
        if getattr(old, name) != getattr(new, name):
            a, b = (root.child("game").find(name) for root in roots)
            pairs.append(FieldPair(f"game.{name}", ("game", name), a, b))
    for key in map(str, roots[0].keys()):
        pairs += _walk(roots[0].child(key), roots[1].child(key), key, (key,), leftover=False)
    return pairs


def _walk(
    old: Node, new: Node, path: str, address: tuple[Key, ...], leftover: bool
) -> Iterator[FieldPair]:
    if isinstance(old, HistoryNode):
        yield from _history(old, new)
    elif isinstance(old, TilesNode):
        yield from _tiles(old, new)
    elif address == ("game", "history"):
        keys = _unparsed_history(old.save, new.save) if old.raw() != new.raw() else []
        yield from _descend(old, new, path, address, True, keys)
    elif old.raw() == new.raw():
        return
    elif isinstance(old, StructNode) and old.in_use != new.in_use:
        yield FieldPair(path, address, old if old.in_use else None, new if new.in_use else None)
    elif isinstance(old, TextNode):
        yield from _texts(old, new, path, address)
    elif isinstance(old, PackedNode) and isinstance(new, PackedNode):
        yield from _parts(old, new, path, address, leftover)
    elif keys := list(old.keys()):
        yield from _descend(old, new, path, address, leftover or not old.in_use, keys)
    else:
        yield FieldPair(path, address, old, new, leftover)


def _label(old: Node, new: Node) -> str:
    """A name only where it leads to the same place in both saves."""
    label = old.label
    return label if label == new.label else str(old.key)


def _descend(
    old: Node, new: Node, path: str, address: tuple[Key, ...], leftover: bool, keys: list[Key]
) -> Iterator[FieldPair]:
    for key in keys:
        if old.child_raw(key) != new.child_raw(key):
            a, b = old.child(key), new.child(key)
            yield from _walk(a, b, f"{path}.{_label(a, b)}", (*address, key), leftover)


def _parts(
    old: PackedNode, new: PackedNode, path: str, address: tuple[Key, ...], leftover: bool
) -> Iterator[FieldPair]:
    flipped = old.number ^ new.number
    for key, part in old.field.parts.items():
        if flipped & part.mask:
            a, b = PartNode(old, key), PartNode(new, key)
            parent = path.rpartition(".")[0] if a.has_shortcut else path
            yield FieldPair(f"{parent}.{_label(a, b)}", (*address, key), a, b, leftover)


def _texts(old: Node, new: Node, path: str, address: tuple[Key, ...]) -> Iterator[FieldPair]:
    assert isinstance(old, TextNode)
    expected = bytearray(old.raw())
    if old.value() != new.value():
        yield FieldPair(path, address, old, new)
        if len(new.value()) < len(expected):
            old.field.write(expected, 0, new.value())
    # The editions' unit names differ in width, and that alone is no change.
    if expected.rstrip(b"\0") != new.raw().rstrip(b"\0"):
        a, b = old.find("bytes"), new.find("bytes")
        yield FieldPair(f"{path}.bytes", (*address, "bytes"), a, b, leftover=True)


def _history(old: HistoryNode, new: Node) -> Iterator[FieldPair]:
    assert isinstance(new, HistoryNode)
    for index in range(max(len(old.entries), len(new.entries))):
        entries = [
            side.entries[index].data if side.entries[index:] else None for side in (old, new)
        ]
        if entries[0] != entries[1]:
            a, b = (
                old.child(index) if entries[0] else None,
                new.child(index) if entries[1] else None,
            )
            yield FieldPair(f"history.{index}", ("history", index), a, b)


def _unparsed_history(old: Save, new: Save) -> list[Key]:
    """The bytes of the log that are no entry in either save."""
    parsed = max(sum(len(entry.data) for entry in save.history) for save in (old, new))
    return list(range(parsed, HISTORY_SIZE))


def _tiles(old: Node, new: Node) -> Iterator[FieldPair]:
    layers = [*LAYERS, "explored"] if old.save.has_map and new.save.has_map else ["explored"]
    differing: dict[int, list[Key]] = {}
    for layer in layers:
        before, after = old.save.tiles.layer(layer), new.save.tiles.layer(layer)
        if before != after:
            for index, (a, b) in enumerate(zip(before, after, strict=True)):
                if a != b:
                    differing.setdefault(index, []).append(layer)
    for index, keys in sorted(differing.items()):
        key = str(Position.of_index(index))
        was, now = old.child(key), new.child(key)
        for layer_key in keys:
            path, address = f"tiles.{key}.{layer_key}", ("tiles", key, layer_key)
            yield from _walk(was.child(layer_key), now.child(layer_key), path, address, False)
