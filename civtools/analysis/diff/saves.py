"""The differences between two saves, and where on the map they are."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import compress

from civformats.layers import LEFTOVER_ORIGINS, read_layer
from civtools.analysis.diff.fields import Address, FieldChange, differing_fields
from civtools.analysis.diff.phrases import SECTIONS, ChangePhraser
from civtools.analysis.history.history import HistoryEvent
from civtools.analysis.history.news import news_between
from civtools.analysis.identity import Identity
from civtools.changes.diff import SUMMARIZED_SECTIONS, Change, Diff, DiffEvent
from civtools.model.buffers import MapFile
from civtools.model.geometry import Position
from civtools.model.save import City, Unit
from civtools.save import Save


def diff_saves(old: Save, new: Save) -> Diff:
    """Return every field that differs, with the most important to a player first."""
    identity = Identity(old, new)
    events = [_event(event) for event in news_between(old, new, identity)]
    return Diff(_changes(old, new, identity), notes=_notes(old, new), events=events)


def _changes(old: Save, new: Save, identity: Identity) -> list[Change]:
    phraser = ChangePhraser(old, new, identity.renewed_civs)
    locator = _Locator(identity)
    by_phrase: dict[tuple[str, int], list[Change]] = defaultdict(list)
    for field in differing_fields(old, new, identity):
        path, address, kind, was, now = field
        section, weight, words, topic = phraser.phrase(field)
        places = locator.places_of(field, is_described=section not in SUMMARIZED_SECTIONS)
        change = Change(path, kind, was, now, words, section, topic, address, places)
        by_phrase[section, weight].append(change)
    changes = []
    for key in sorted(by_phrase, key=lambda key: (SECTIONS.index(key[0]), key[1])):
        changes += by_phrase[key]
    return changes


def _event(event: HistoryEvent) -> DiffEvent:
    places = []
    if event.position is not None:
        places.append(event.position)
    return DiffEvent(event.kind, str(event), places)


def _notes(old: Save, new: Save) -> list[str]:
    """Return notes on differences between the files that do not affect the games."""
    notes = []
    if old.is_windows or new.is_windows:
        return _notes_for_windows(old, new)
    if old.padding != new.padding:
        notes.append("The SVE files have different trailing padding. This does not affect play.")
    if old.map_file is None or new.map_file is None:
        return notes
    if _unused_layers(old) != _unused_layers(new):
        notes.append("The MAP files differ in their six unused layers. This does not affect play.")
    if _differ_in_encoding(old.map_file, new.map_file):
        notes.append(
            "The MAP files differ in compression, palette or padding. This does not affect play."
        )
    return notes


def _notes_for_windows(old: Save, new: Save) -> list[str]:
    if old.has_map and new.has_map and _unused_layers(old) != _unused_layers(new):
        return ["The maps differ in their six unused layers. This does not affect play."]
    if old == new and old.sve_bytes() != new.sve_bytes():
        return ["The files differ in compression or in ignored bytes. This does not affect play."]
    return []


def _unused_layers(save: Save) -> list[bytes]:
    return [read_layer(save.pixels, origin) for origin in LEFTOVER_ORIGINS]


def _differ_in_encoding(old: MapFile, new: MapFile) -> bool:
    if old.picture.before != new.picture.before or old.picture.after != new.picture.after:
        return True
    return old.picture.pixels == new.picture.pixels and old.data != new.data


class _Locator:
    """Finds the tiles that changes are about."""

    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        # Most records have several changes.
        self._known: dict[tuple[Address, bool, bool], tuple[Position, ...]] = {}

    def places_of(self, change: FieldChange, is_described: bool) -> Sequence[Position]:
        """Return a change's tiles. A change to a civ has tiles only if it `is_described`."""
        match change.address:
            case ("tiles", tile, *_):
                return _place_of_tile(tile)
            case ("history", _):
                entry = change.new or change.old
                if "x" in entry:
                    return [Position(entry["x"], entry["y"])]
            case ("civs", civ, "units", slot, *_):
                return self._places_of_record(("civs", civ, "units", slot), change)
            case ("game", "active_mask", slot):
                return self._places_of_record(("civs", slot), change)
            case ("civs", slot, *_) if is_described:
                return self._places_of_record(("civs", slot), change)
            case ("cities" | "wonders" as table, slot, *_):
                return self._places_of_record((table, slot), change)
        return ()

    def _places_of_record(self, record: Address, change: FieldChange) -> Sequence[Position]:
        sides = self._relevant_sides(record, change)
        key = (record, *sides)
        if key not in self._known:
            saves = compress((self._identity.old, self._identity.new), sides)
            pieces = (piece for save in saves for piece in _cities_or_units(save, record))
            places = dict.fromkeys(piece.position for piece in pieces if piece.in_use)
            self._known[key] = tuple(place for place in places if place.on_map)
        return self._known[key]

    def _relevant_sides(self, record: Address, change: FieldChange) -> tuple[bool, bool]:
        """Return whether a change refers to the record in the old save, and in the new one."""
        if change.kind in ("removed", "added"):
            return change.kind == "removed", change.kind == "added"
        match record:
            case ("civs", int(slot)) if not self._identity.is_same_civ(slot):
                is_end_of_tribe = change.address[-1] == "name" or change.new is False
                return is_end_of_tribe, not is_end_of_tribe
        return True, True


@cache
def _place_of_tile(key: str) -> tuple[Position]:
    x, y = key.split(",")
    return (Position(int(x), int(y)),)


def _cities_or_units(save: Save, record: Address) -> Sequence[City | Unit]:
    """Return the cities or units that locate a record on the map."""
    match record:
        case ("civs", int(civ), "units", int(slot)):
            return [save.civs[civ].units[slot]]
        case ("cities", int(slot)):
            return [save.cities[slot]]
        case ("civs", int(civ)):
            return save.civs[civ].cities
        case ("wonders", int(wonder)):
            city = save.cities.get(save.wonders[wonder])
            if city:
                return [city]
    return []
