"""Masking ignored paths out of a save's checksum and diff."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from civformats.layers import LAYERS, PICTURE_SIZE, read_layer
from civtools.common.errors import UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.model.paths.nodes import Span
from civtools.model.paths.tree import Root
from civtools.save import Save


class _Masks(NamedTuple):
    """The ignored bits of the SVE and of the MAP's image, each as one large integer."""

    sve: int
    pixels: int


def spans_at(save: Save, path: str) -> Iterator[Span]:
    """Yield a path's byte spans. No match is not an error, as the name may appear later."""
    with suppress(UnknownNameError):
        for node in Root(save).select(split_path(path), free_slots=True):
            yield from node.spans()


def _masks(save: Save, ignore: Sequence[str]) -> _Masks:
    sve = bytearray(len(save.sve))
    pixels = bytearray(PICTURE_SIZE)
    for path in ignore:
        for in_map, offset, size, bits in spans_at(save, path):
            mask = pixels if in_map else sve
            for index, byte in enumerate(bits or b"\xff" * size, start=offset):
                mask[index] |= byte
    return _Masks(int.from_bytes(sve), int.from_bytes(pixels))


def _masked(data: bytearray, mask: int, filling: int = 0) -> bytes:
    """Clear the bits of a mask, and set those of `filling`."""
    kept = int.from_bytes(data) & ~mask
    return (kept | filling).to_bytes(len(data))


def canonical_form(save: Save, ignore: Sequence[str]) -> bytes:
    """Return the SVE followed by the map's layers, with the ignored bits set to zero."""
    masks = _masks(save, ignore)
    sve = _masked(save.sve, masks.sve)
    if save.damaged_map:
        return sve + b"damaged:" + save.damaged_map.data
    if not save.has_map:
        return sve
    pixels = _masked(save.pixels, masks.pixels)
    return sve + b"".join(read_layer(pixels, layer.offset) for layer in LAYERS.values())


def ignored_share(save: Save, ignore: Sequence[str]) -> float:
    """Return the fraction of a save's bits that some paths cover."""
    masks = _masks(save, ignore)
    return (masks.sve.bit_count() + masks.pixels.bit_count()) / (8 * len(canonical_form(save, ())))


def copies_without_ignored(old: Save, new: Save, ignore: Sequence[str]) -> tuple[Save, Save]:
    """Return copies of two saves in which the ignored bits are equal.

    The canonical form sets those bits to zero. The copies use the old save's values instead, which
    gives the same comparison and keeps names and owners readable.
    """
    if not ignore:
        return old, new
    old_masks = _masks(old, ignore)
    new_masks = _masks(new, ignore)
    old = old.copy()
    new = new.copy()
    _make_ignored_equal(old.sve, new.sve, old_masks.sve, new_masks.sve)
    if old.has_map and new.has_map:
        _make_ignored_equal(old.pixels, new.pixels, old_masks.pixels, new_masks.pixels)
    return old, new


def _make_ignored_equal(old: bytearray, new: bytearray, old_mask: int, new_mask: int) -> None:
    filling = 0
    if len(old) == len(new):
        filling = int.from_bytes(old) & old_mask & new_mask
    old[:] = _masked(old, old_mask, filling)
    new[:] = _masked(new, new_mask, filling)
