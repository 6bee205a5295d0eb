"""The differences between two saves."""

from collections import defaultdict
from collections.abc import Mapping

from civformats.layers import LEFTOVER_ORIGINS, read_layer
from civtools.desync.diff.changes import Change, Diff, Kind
from civtools.desync.diff.classify import classify
from civtools.jobs.diff.fields import Classifier, differing_fields
from civtools.jobs.diff.phrases import SECTIONS, Phrasebook
from civtools.model.save import Save

_ORDER = {section: 100 * index for index, section in enumerate(SECTIONS)}


def diff_saves(old: Save, new: Save) -> Diff:
    return Diff(_changes(old, new, classify), notes=_map_notes(old, new))


def list_edits(old: Save, new: Save) -> Diff:
    """What an edit did. Loading DeepDiff would take longer than the whole edit."""
    return Diff(_changes(old, new, _by_presence))


def _by_presence(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> dict[str, Kind]:
    return {
        key: "added" if key not in old else "changed" if key in new else "removed"
        for key in {*old, *new}
    }


def _changes(old: Save, new: Save, classifier: Classifier) -> list[Change]:
    phrase = Phrasebook(old, new).phrase
    weighed: dict[int, list[Change]] = defaultdict(list)
    for field in differing_fields(old, new, classifier):
        section, weight, text, topic = phrase(field)
        path, address, kind, before, after = field
        change = Change(path, kind, before, after, text, section, topic, address)
        weighed[_ORDER[section] + weight].append(change)
    return [change for weight in sorted(weighed) for change in weighed[weight]]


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
