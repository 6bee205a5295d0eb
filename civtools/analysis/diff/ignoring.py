"""Leaving paths out of a save's checksum and diff."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from civformats.layers import LAYERS, PICTURE_SIZE, read_layer
from civtools.common.errors import UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.model.save import Save
from civtools.paths.nodes import Span
from civtools.paths.tree import Root


def spans_at(save: Save, path: str) -> Iterator[Span]:
    """Find the bytes of a path. A name may match at a later turn only, so a miss is no error."""
    with suppress(UnknownNameError):
        for node in Root(save).select(split_path(path), free_slots=True):
            yield from node.spans()


def _masks(save: Save, ignore: Sequence[str]) -> tuple[int, int]:
    """The ignored bits of the SVE and of the picture, each as one long number."""
    masks = bytearray(len(save.sve)), bytearray(PICTURE_SIZE)
    for path in ignore:
        for in_map, offset, size, bits in spans_at(save, path):
            for index, byte in enumerate(bits or b"\xff" * size, start=offset):
                masks[in_map][index] |= byte
    return int.from_bytes(masks[0]), int.from_bytes(masks[1])


def _buffers(save: Save) -> list[bytearray]:
    return [save.sve, save.pixels] if save.has_map else [save.sve]


def canonical_form(save: Save, ignore: Sequence[str]) -> bytes:
    """Give the SVE and then the map's layers, with zeros for the ignored bits."""
    sve, *pictures = (
        (int.from_bytes(buffer) & ~mask).to_bytes(len(buffer))
        for buffer, mask in zip(_buffers(save), _masks(save, ignore), strict=False)
    )
    origins = [layer.offset for layer in LAYERS.values()]
    layers = b"".join(read_layer(each, origin) for each in pictures for origin in origins)
    return sve + (b"damaged:" + save.damaged_map.data if save.damaged_map else layers)


def levelled(old: Save, new: Save, ignore: Sequence[str]) -> tuple[Save, Save]:
    """Make copies that agree on the ignored bits.

    The canonical form has zeros there. These have the old save's values, which compares the same
    and keeps names and owners readable.
    """
    if not ignore:
        return old, new
    copies = old.copy(), new.copy()
    buffers = zip(*map(_buffers, copies), strict=False)
    masks = _masks(old, ignore), _masks(new, ignore)
    for (a, b), mask_a, mask_b in zip(buffers, *masks, strict=False):
        shared = int.from_bytes(a) & mask_a & mask_b if len(a) == len(b) else 0
        for buffer, mask in ((a, mask_a), (b, mask_b)):
            buffer[:] = (int.from_bytes(buffer) & ~mask | shared).to_bytes(len(buffer))
    return copies
