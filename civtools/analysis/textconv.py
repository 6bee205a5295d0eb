"""An SVE or a MAP as lines of text, for `git diff`."""

import hashlib
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from civformats.editions import ENGLISH
from civformats.layers import LAYERS
from civtools.analysis.export.export import layer_rows
from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.common.files import os_errors, read_file
from civtools.common.wording import printable
from civtools.model.buffers import MapFile
from civtools.model.paths.nodes import Node, NumberNode, TableNode
from civtools.model.paths.tree import Root
from civtools.save import Save
from civtools.storage.names import suffix_of


def textconv(file: FileName) -> str:
    """Return the fields of an SVE or a MAP as lines of text.

    Git passes one file at a time, so the save's other file is not read. For an unreadable file,
    return the reason and a hash, because an error would abort `git log -p`.
    """
    path = Path(file)
    if not path.is_file():
        raise CivError("there is no such file", "no-such-file", file=path)
    try:
        lines = list(_file_lines(path))
    except CivError as error:
        lines = [f"This file is not listed: {error.cause}.", f"sha256 = {_sha256(path)}"]
    return "".join(f"{printable(line)}\n" for line in lines)


def _sha256(path: Path) -> str:
    with os_errors(path, "read it"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _file_lines(path: Path) -> Iterator[str]:
    data = read_file(path, limits.SAVE_FILE_BYTES)
    if suffix_of(path.name) == "map":
        return _map_lines(MapFile.decode(data))
    save = Save(data)
    return chain(_sve_lines(save), _map_lines(save.map_file) if save.map_file else ())


def _map_lines(map_file: MapFile) -> Iterator[str]:
    """Yield a line for each tile, with its non-zero fields."""
    blank_sve = bytes(ENGLISH.layout.size)
    for tile in Root(Save(blank_sve, map_file)).child("tiles").children():
        fields = {}
        for name in LAYERS:
            value = tile.child(name).value()
            if value:
                fields[name] = value
        yield f"tiles.{tile.key} = {json.dumps(fields)}"


def _sve_lines(save: Save) -> Iterator[str]:
    for node in Root(save).children():
        if node.key != "tiles":
            yield from _node_lines(node)
    for y, row in enumerate(layer_rows(save.tiles.layer("explored"))):
        yield f"explored, row {y} = {row}"
    if save.padding:
        yield f"padding = {save.padding.hex()}"


def _node_lines(node: Node) -> Iterator[str]:
    # Skip the log's raw bytes, because its entries are listed.
    if not node.in_use or node.address == ("game", "history"):
        return
    if _fits_one_line(node):
        yield f"{node.path} = {json.dumps(node.value(), ensure_ascii=False)}"
        return
    for child in node.children():
        yield from _node_lines(child)


def _fits_one_line(node: Node) -> bool:
    """Return whether a node is one value, one entry of the log, or a row of unnamed numbers."""
    if isinstance(node, NumberNode) or not node.keys() or node.parent.key == "history":
        return True
    return (
        isinstance(node, TableNode)
        and not node.index_type
        and isinstance(node.child(0), NumberNode)
    )
