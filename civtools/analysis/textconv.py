"""One file of a pair as lines of text, for `git diff`."""

import json
from collections.abc import Iterator
from pathlib import Path

from civformats.editions import ENGLISH
from civformats.layers import LAYERS
from civtools.analysis.export.export import layer_rows
from civtools.common import limits
from civtools.common.files import read_file
from civtools.model.buffers import MapFile
from civtools.model.geometry import everywhere
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, TableNode
from civtools.paths.tree import Root
from civtools.storage.names import suffix_of


def list_file(path: Path) -> Iterator[str]:
    """List the fields of an SVE or of a MAP, without its partner."""
    data = read_file(path, limits.SAVE_FILE_BYTES)
    if suffix_of(path.name) == "map":
        tiles = Root(Save(bytes(ENGLISH.layout.size), MapFile.decode(data))).child("tiles")
        for tile in map(tiles.child, map(str, everywhere())):
            fields = {name: tile.child(name).value() for name in LAYERS}
            yield f"tiles.{tile.key} = {json.dumps({k: v for k, v in fields.items() if v})}"
        return
    save = Save(data)
    for node in Root(save).children():
        if node.key != "tiles":
            yield from _lines(node)
    for y, row in enumerate(layer_rows(save.tiles.layer("explored"))):
        yield f"explored, row {y} = {row}"
    if save.padding:
        yield f"padding = {save.padding.hex()}"


def _lines(node: Node) -> Iterator[str]:
    if not node.in_use or node.address == ("game", "history"):
        return
    is_row = isinstance(node, TableNode) and not node.axis and isinstance(node.child(0), NumberNode)
    if is_row or isinstance(node, NumberNode) or not node.keys() or node.parent.key == "history":
        yield f"{node.path} = {json.dumps(node.value(), ensure_ascii=False)}"
    else:
        for child in node.children():
            yield from _lines(child)
