"""The differences between two saves."""

from collections.abc import Iterable
from typing import Any

from civformats.layers import LEFTOVER_ORIGINS, read_layer
from civtools.diffing.changes import Change, Diff, Kind
from civtools.diffing.engine import classify
from civtools.diffing.fields import FieldPair, differing_fields
from civtools.diffing.phrases import SECTIONS, Phrasebook
from civtools.model.nodes import Node, NumberNode
from civtools.model.save import Save


def diff_saves(old: Save, new: Save) -> Diff:
    pairs = differing_fields(old, new)
    kinds = classify(
        {index: _stored(pair.old) for index, pair in enumerate(pairs) if pair.old},
        {index: _stored(pair.new) for index, pair in enumerate(pairs) if pair.new},
    )
    found = ((pairs[index], kinds[index]) for index in sorted(kinds))
    return Diff(_describe(old, new, found), notes=_map_notes(old, new))


def list_edits(old: Save, new: Save) -> Diff:
    """What an edit did. Loading DeepDiff would take longer than the edit, and tell no more."""
    found: Iterable[tuple[FieldPair, Kind]] = (
        (pair, "added" if pair.old is None else "changed" if pair.new else "removed")
        for pair in differing_fields(old, new)
    )
    return Diff(_describe(old, new, found))


def _stored(node: Node) -> Any:
    """Numbers and bytes, as one name can stand for different numbers in two saves."""
    return node.number if isinstance(node, NumberNode) else node.raw().hex() or node.value()


def _describe(old: Save, new: Save, found: Iterable[tuple[FieldPair, Kind]]) -> list[Change]:
    phrasebook = Phrasebook(old, new)
    weighed = []
    for pair, kind in found:
        before, after = (side.value() if side else None for side in (pair.old, pair.new))
        section, weight, text, topic = phrasebook.phrase(pair, before, after)
        kind = "leftover" if pair.leftover else kind
        change = Change(pair.path, kind, before, after, text, section, topic, pair.address)
        weighed.append((SECTIONS.index(section), weight, change))
    return [change for _, _, change in sorted(weighed, key=lambda each: each[:2])]


def _map_notes(old: Save, new: Save) -> list[str]:
    if old.map_file is None or new.map_file is None:
        return []
    notes = []
    if any(read_layer(old.pixels, at) != read_layer(new.pixels, at) for at in LEFTOVER_ORIGINS):
        notes.append("The MAPs' six leftover layers differ. They are no part of the game.")
    pictures = old.map_file.picture, new.map_file.picture
    repacked = pictures[0].pixels == pictures[1].pixels and old.map_file.data != new.map_file.data
    if repacked or pictures[0][1:] != pictures[1][1:]:
        notes.append("The MAPs differ in compression or palette. That is no part of the game.")
    return notes
