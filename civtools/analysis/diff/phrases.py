"""Describing the changes between two saves in game terms, and ranking them by importance."""

from collections.abc import Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

from civtools.analysis.diff.fields import Address, FieldChange
from civtools.analysis.history.history import Narrator
from civtools.changes.diff import COUNTERS, TILES, UNUSED_BYTES, format_change
from civtools.model import tables
from civtools.model.ids import Building
from civtools.model.paths.nodes import Key
from civtools.save import Save

# In the order in which a diff shows them.
SECTIONS = (
    "Game",
    "Civs",
    "Cities",
    "Diplomacy",
    "Advances",
    "Wonders",
    "Units",
    "Unit types",
    "History",
    TILES,
    COUNTERS,
    UNUSED_BYTES,
)

# The fields that get a description, most important first. All others are internal counters.
_GAME_FIELDS = (
    "edition",
    "has_map",
    "map_damage",
    "turn",
    "year",
    "difficulty",
    "human",
    "researching",
    "options",
)
_CIV_FIELDS = (
    "name",
    "leader",
    "government",
    "treasury",
    "rank",
    "tax_rate",
    "science_rate",
    "start_x",
    "adjective",
    "tribe",
)
_CITY_FIELDS = (
    "owner",
    "name_id",
    "x",
    "y",
    "size",
    "buildings",
    "production",
    "routes",
    "garrison",
)
# Unlike other buildings, a Palace comes right after a new owner.
_PALACE_WEIGHT = 2
_UNIT_FIELDS = ("type", "x", "y", "home", "status")

# The wording when a diplomacy flag is set (most important first), and when it is cleared.
_RELATION_BEGINS = {
    "vendetta": "hold a vendetta against",
    "peace": "are at peace with",
    "contact": "are in contact with",
    "embassy": "have an embassy with",
    "plans_war": "plan to attack",
}
_RELATION_ENDS = {
    "vendetta": "no longer hold a vendetta against",
    "peace": "are no longer at peace with",
    "contact": "lost contact with",
    "embassy": "lost their embassy with",
    "plans_war": "no longer plan to attack",
}


class Phrase(NamedTuple):
    """A change's section in a diff, its order within that section, and its description.

    The lowest `weight` comes first. A change without `text` is counted under its `topic`.
    """

    section: str
    weight: int = 0
    text: str = ""
    topic: str = ""


class ChangePhraser:
    """Describes the changes between two saves.

    `renewed` has the civ slots whose tribe was destroyed or replaced.
    """

    def __init__(self, old: Save, new: Save, renewed: Set[int]) -> None:
        self.old = old
        self.new = new
        self.renewed = renewed
        self._title = cache(new.civs.title_of)
        self._type_title = cache(new.unit_types.title_of)

    @cached_property
    def _old_history(self) -> Narrator:
        return Narrator(self.old)

    @cached_property
    def _new_history(self) -> Narrator:
        return Narrator(self.new)

    def phrase(self, change: FieldChange) -> Phrase:
        """Return a change's section, and a description unless its path and values are enough."""
        if change.address[0] == "tiles":
            return _tile_phrase(change.address[2:])
        if change.kind == "leftover":
            return Phrase(UNUSED_BYTES, topic=_unused_bytes_topic(change.address))
        phrase = self._describe(change)
        if phrase is None:
            return Phrase(COUNTERS, topic=_counter_topic(change.address))
        return phrase

    def _loser_title(self, slot: int) -> str:
        """Return the name of the civ that lost something: in a reused slot, the old tribe."""
        if slot in self.renewed:
            return self.old.civs[slot].title
        return self._title(slot)

    def _describe(self, change: FieldChange) -> Phrase | None:
        match change.address:
            case ("game", "active_mask", int(slot)):
                if change.new:
                    return self._civ_entered(slot)
                return self._civ_left(slot)
            case ("game", field, *_) if field in _GAME_FIELDS:
                text = _field_and_values(change, skipped_steps=1)
                return Phrase("Game", _weight(field, _GAME_FIELDS), text)
            case ("civs", int(civ), "units", int(slot), *fields):
                return self._unit(change, civ, slot, fields)
            case ("civs", int(slot), *fields) if slot in self.renewed:
                return self._replaced_civ(change, slot, fields)
            case ("civs", int(slot), *fields):
                return self._civ(change, slot, fields)
            case ("cities", int(slot)):
                return self._city_founded_or_gone(change, slot)
            case ("cities", int(slot), *fields) if fields[0] in _CITY_FIELDS:
                return self._city(change, slot, fields)
            case ("city_names", _):
                return Phrase("Cities", len(_CITY_FIELDS), f"City name {_values(change)}")
            case ("wonders", int(wonder)) if wonder in tables.WONDERS:
                return Phrase("Wonders", text=f"{tables.WONDERS[wonder]}: {_values(change)}")
            case ("unit_types", int(type_id), field):
                name = self.old.unit_types.title_of(type_id)
                return Phrase("Unit types", text=f"{name}: {field} {_values(change)}")
            case ("history", int(index)):
                return Phrase("History", text=self._history_entry(change, index))
        return None

    def _civ_entered(self, slot: int) -> Phrase:
        return Phrase("Civs", text=f"{self._title(slot)} entered the game (slot {slot})")

    def _civ_left(self, slot: int) -> Phrase:
        return Phrase("Civs", text=f"{self._loser_title(slot)} are out of the game (slot {slot})")

    def _replaced_civ(self, change: FieldChange, slot: int, fields: list[Key]) -> Phrase | None:
        """Describe the old tribe's end, the new tribe's start, and only the new tribe's gains."""
        is_active = self.new.civs[slot].active
        if fields == ["name"] and self.old.civs[slot].active:
            return self._civ_left(slot)
        if fields == ["tribe"] and is_active:
            return self._civ_entered(slot)
        if fields[0] in _CIV_FIELDS or not change.new or not is_active:
            return None
        return self._civ(change, slot, fields)

    def _civ(self, change: FieldChange, slot: int, fields: list[Key]) -> Phrase | None:
        match fields:
            case ["diplomacy", int(other), str(flag)] if flag in _RELATION_BEGINS:
                return self._relation(change, slot, other, flag)
            case ["advances", int(advance)]:
                verb = "learned" if change.new else "no longer know"
                text = f"{self._title(slot)} {verb} {tables.ADVANCES[advance]}"
                return Phrase("Advances", text=text)
            case [field] if field in _CIV_FIELDS:
                who = self._title(slot)
                if field == "name":
                    who = f"Slot {slot}"
                text = f"{who}: {field} {_values(change)}"
                return Phrase("Civs", _weight(field, _CIV_FIELDS), text)
        return None

    def _relation(self, change: FieldChange, slot: int, other: int, flag: str) -> Phrase | None:
        if change.new:
            verb = _RELATION_BEGINS[flag]
        elif other in self.renewed:
            # A tribe's relations end with it, so they need no lines of their own.
            return None
        else:
            verb = _RELATION_ENDS[flag]
        text = f"{self._title(slot)} {verb} {self._title(other)}"
        return Phrase("Diplomacy", _weight(flag, list(_RELATION_BEGINS)), text)

    def _city_founded_or_gone(self, change: FieldChange, slot: int) -> Phrase:
        if change.kind == "added":
            city = self.new.cities[slot]
            event = f"was founded at {city.position}"
        else:
            city = self.old.cities[slot]
            event = "is gone"
        owner = city.save.civs.title_of(city.owner)
        return Phrase("Cities", text=f"{city.title} ({owner}) {event}")

    def _city(self, change: FieldChange, slot: int, fields: list[Key]) -> Phrase:
        weight = _weight(fields[0], _CITY_FIELDS)
        match fields:
            case ["buildings", int(building)]:
                verb = "gained" if change.new else "lost"
                text = f"{verb} {tables.BUILDINGS[building]}"
                if building == Building.PALACE:
                    weight = _PALACE_WEIGHT
            case _:
                text = _field_and_values(change, skipped_steps=2)
        return Phrase("Cities", weight, f"{self.new.cities[slot].title}: {text}")

    def _unit(self, change: FieldChange, civ: int, slot: int, fields: list[Key]) -> Phrase | None:
        if fields and (fields[0] not in _UNIT_FIELDS or fields[-1] == "ai_flag"):
            return None
        old = self.old.civs[civ].units[slot]
        new = self.new.civs[civ].units[slot]
        old_type, new_type = self._type_title(old.type), self._type_title(new.type)
        owner = self._title(civ)
        if change.kind == "removed":
            owner = self._loser_title(civ)
            weight = 0
            text = f"{old_type} at {old.position} is gone"
        elif change.kind == "added":
            weight = 0
            text = f"{new_type} appeared at {new.position}"
        elif old.type != new.type:
            weight = 1
            text = f"{old_type} at {old.position} is now {new_type} at {new.position}"
        elif fields[0] in ("x", "y"):
            weight = 2
            text = f"{new_type} moved {old.position} -> {new.position}"
        else:
            weight = 3
            text = f"{new_type}: {fields[-1]} {_values(change)}"
        return Phrase("Units", weight, f"{owner}: unit {slot}, {text}")

    def _history_entry(self, change: FieldChange, index: int) -> str:
        if change.kind == "added":
            return str(self._new_history.entry(index))
        if change.kind == "removed":
            return f"Removed: {self._old_history.entry(index)}"
        return f"Changed to: {self._new_history.entry(index)}"


def _weight(field: Key, order: Sequence[str]) -> int:
    """Return a field's weight from its position in `order`. Weight 0 is for whole records."""
    return order.index(str(field)) + 1


def _values(change: FieldChange) -> str:
    return format_change(change.old, change.new)


def _field_and_values(change: FieldChange, skipped_steps: int) -> str:
    """Format a change with the end of its path, omitting the steps that name its record."""
    field = " ".join(change.path.split(".")[skipped_steps:])
    return f"{field} {_values(change)}"


@cache
def _tile_phrase(field: Address) -> Phrase:
    match field:
        case ("works" | "works2", work):
            return Phrase(TILES, topic=str(work))
        case ("terrain",):
            return Phrase(TILES, topic="terrain")
    return Phrase(TILES, weight=1, topic=str(field[0]))


def _unused_bytes_topic(address: Address) -> str:
    match address:
        case ("civs", _, "units", *_):
            return "free unit slots"
        case ("cities", *_):
            return "free city slots"
    return str(address[0])


def _counter_topic(address: Address) -> str:
    """Return a field's name without slot numbers, such as `units.moves` or `cities.food`."""
    table, *fields = [key for key in address[:5] if isinstance(key, str)]
    if table == "civs":
        return ".".join(fields[:2])
    if table == "game":
        return fields[0]
    return ".".join([table, *fields[:1]])
