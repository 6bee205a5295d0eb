"""A save's differences in the game's words, and how much each matters."""

from collections.abc import Set
from functools import cache, cached_property

from civtools.analysis.diff.fields import FieldChange
from civtools.analysis.history.history import Happening, logged
from civtools.common.changes import step_text
from civtools.model import tables
from civtools.model.ids import Building
from civtools.model.save import Save
from civtools.paths.nodes import Key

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
    "Tiles",
    "Bookkeeping",
    "Leftovers",
)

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
_UNIT_FIELDS = ("type", "x", "y", "home", "status")
_RELATIONS = {
    "vendetta": ("{a} hold a vendetta against {b}", "{a} no longer hold a vendetta against {b}"),
    "peace": ("{a} are at peace with {b}", "{a} are no longer at peace with {b}"),
    "contact": ("{a} are in contact with {b}", "{a} lost contact with {b}"),
    "embassy": ("{a} have an embassy with {b}", "{a} lost their embassy with {b}"),
    "plans_war": ("{a} plan to attack {b}", "{a} no longer plan to attack {b}"),
}


# (section, weight within it, text, topic under which a summary counts it)
Phrase = tuple[str, int, str, str]


def _told(section: str, weight: int, text: str) -> Phrase:
    return section, weight, text, ""


def _weight(field: Key, order: tuple[str, ...]) -> int:
    return order.index(str(field)) + 1


class ChangePhraser:
    """`renewed` are the civ slots whose tribe has ended, or is a new one."""

    def __init__(self, old: Save, new: Save, renewed: Set[int]) -> None:
        self.old, self.new, self.renewed = old, new, renewed
        self.civs = [civ.title for civ in new.civs]
        # What is lost in such a slot was the old tribe's.
        self.losers = [
            (old if slot in renewed else new).civs[slot].title for slot in range(len(new.civs))
        ]
        self._old_units, self._new_units = ([civ.units for civ in save.civs] for save in (old, new))
        self._type_name = cache(new.unit_types.title_of)

    @cached_property
    def _old_history(self) -> list[Happening]:
        return logged(self.old)

    @cached_property
    def _new_history(self) -> list[Happening]:
        return logged(self.new)

    def phrase(self, change: FieldChange) -> Phrase:
        """Sort a change into its section, and word it unless its path and values say it as well."""
        address = change.address
        if address[0] == "tiles":
            topic = str(address[3] if address[2] in ("works", "works2") else address[2])
            return "Tiles", address[2] not in ("terrain", "works", "works2"), "", topic
        is_unit = address[2:3] == ("units",)
        if change.kind == "leftover":
            topic = "free city slots" if address[0] == "cities" else str(address[0])
            return "Leftovers", 0, "", "free unit slots" if is_unit else topic
        if phrase := self._unit(change) if is_unit else self._in_words(change):
            return phrase
        names = [key for key in address[:5] if isinstance(key, str)]
        topic = ".".join(names[1:3] if names[0] == "civs" else names[:2]).removeprefix("game.")
        return "Bookkeeping", 0, "", topic

    def _in_words(self, change: FieldChange) -> Phrase | None:
        steps, now_set = change.path.split("."), bool(change.new)
        step = step_text(change.old, change.new)
        civs = self.civs if now_set else self.losers
        match change.address:
            case ("game", "active_mask", int(slot)):
                event = "entered the game" if now_set else "are out of the game"
                return _told("Civs", 0, f"{civs[slot]} {event} (slot {slot})")
            case ("civs", int(slot), "name") if slot in self.renewed and self.old.civs[slot].active:
                return _told("Civs", 0, f"{self.losers[slot]} are out of the game (slot {slot})")
            case ("civs", int(slot), "tribe") if (
                slot in self.renewed and self.new.civs[slot].active
            ):
                return _told("Civs", 0, f"{self.civs[slot]} entered the game (slot {slot})")
            case ("civs", slot, field, *_) if slot in self.renewed and (
                field in _CIV_FIELDS or not now_set or not self.new.civs[slot].active
            ):
                return None
            case ("civs", _, "diplomacy", slot, _) if slot in self.renewed and not now_set:
                return None
            case ("game", field, *_) if field in _GAME_FIELDS:
                return _told("Game", _weight(field, _GAME_FIELDS), f"{' '.join(steps[1:])} {step}")
            case ("civs", int(civ), "advances", int(advance)):
                verb = "learned" if now_set else "no longer know"
                return _told("Advances", 0, f"{self.civs[civ]} {verb} {tables.ADVANCES[advance]}")
            case ("civs", int(a), "diplomacy", int(b), str(flag)) if flag in _RELATIONS:
                text = _RELATIONS[flag][not now_set].format(a=self.civs[a], b=self.civs[b])
                return _told("Diplomacy", _weight(flag, tuple(_RELATIONS)), text)
            case ("civs", int(civ), field) if field in _CIV_FIELDS:
                who = f"Slot {civ}" if field == "name" else self.civs[civ]
                weight = _weight(field, _CIV_FIELDS)
                return _told("Civs", weight, f"{who}: {field} {step}")
            case ("cities", int(slot), *fields):
                return self._city(change, slot, fields, f"{' '.join(steps[2:])} {step}", now_set)
            case ("city_names", _):
                return _told("Cities", len(_CITY_FIELDS), f"City name {step}")
            case ("wonders", int(wonder)) if wonder in tables.WONDERS:
                return _told("Wonders", 0, f"{tables.WONDERS[wonder]}: {step}")
            case ("unit_types", int(type_id), field):
                name = self.old.unit_types.title_of(type_id)
                return _told("Unit types", 0, f"{name}: {field} {step}")
            case ("history", int(index)):
                told = (self._new_history if change.new else self._old_history)[index]
                prefix = "" if change.old is None else "Now " if change.new else "Gone: "
                return _told("History", 0, f"{prefix}{told}")
        return None

    def _city(
        self, change: FieldChange, slot: int, fields: list[Key], plain: str, now_set: bool
    ) -> Phrase | None:
        if fields and fields[0] not in _CITY_FIELDS:
            return None
        before, after = self.old.cities[slot], self.new.cities[slot]
        if not fields:
            city = after if change.new else before
            owner = city.save.civs.title_of(city.owner)
            event = f"was founded at {city.position}" if change.new else "is gone"
            return _told("Cities", 0, f"{city.title} ({owner}) {event}")

        if fields[0] == "buildings" and isinstance(fields[1], int):
            plain = f"{'gained' if now_set else 'lost'} {tables.BUILDINGS[fields[1]]}"
        weight = 2 if fields == ["buildings", Building.PALACE] else _weight(fields[0], _CITY_FIELDS)
        return _told("Cities", weight, f"{after.title}: {plain}")

    def _unit(self, change: FieldChange) -> Phrase | None:
        _, civ, _, slot, *fields = change.address
        if fields and (fields[0] not in _UNIT_FIELDS or fields[-1] == "ai_flag"):
            return None
        was, now = (units[int(civ)][slot] for units in (self._old_units, self._new_units))
        old, new = self._type_name(was.type), self._type_name(now.type)
        if change.kind == "removed":
            weight, text = 0, f"{old} at {was.position} is gone"
        elif change.kind == "added":
            weight, text = 0, f"{new} appeared at {now.position}"
        elif was.type != now.type:
            weight, text = 1, f"{old} at {was.position} is now {new} at {now.position}"
        elif fields[0] in ("x", "y"):
            weight, text = 2, f"{new} moved {was.position} -> {now.position}"
        else:
            weight, text = 3, f"{new}: {fields[-1]} {step_text(change.old, change.new)}"
        owner = (self.losers if change.kind == "removed" else self.civs)[int(civ)]
        return _told("Units", weight, f"{owner}: unit {slot}, {text}")
