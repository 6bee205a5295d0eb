"""A save's differences in the game's words, and how much each matters."""

from functools import cached_property
from typing import Any, NamedTuple

from civtools.chronicle import Happening, history
from civtools.diffing.changes import brief
from civtools.diffing.fields import FieldPair
from civtools.model import tables
from civtools.model.nodes import Key
from civtools.model.save import Save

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
SUMMARISED = ("Tiles", "Bookkeeping", "Leftovers")

_GAME_FIELDS = (
    "edition",
    "has_map",
    "turn",
    "year",
    "difficulty",
    "human",
    "researching",
    "options",
)
_CIV_FIELDS = ("name", "leader", "government", "treasury", "rank", "tax_rate", "science_rate")
_CIV_FIELDS_MINOR = ("start_x", "adjective", "tribe")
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


class Phrase(NamedTuple):
    section: str
    weight: int
    text: str
    topic: str = ""


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return (
        str(value) if isinstance(value, int) or (value and isinstance(value, str)) else brief(value)
    )


def _weight(field: Key, order: tuple[str, ...]) -> int:
    return order.index(str(field)) + 1


class Phrasebook:
    def __init__(self, old: Save, new: Save) -> None:
        self.old, self.new = old, new
        self.civs = [civ.title for civ in new.civs]

    @cached_property
    def _happenings(self) -> tuple[list[Happening], list[Happening]]:
        return history(self.old), history(self.new)

    def phrase(self, pair: FieldPair, old: Any, new: Any) -> Phrase:
        step = f"{_shown(old)} -> {_shown(new)}"
        plain = f"{pair.path}: {step}"
        if pair.leftover:
            topic = "free unit slots" if "units" in pair.address else str(pair.address[0])
            return Phrase("Leftovers", 0, plain, topic.replace("cities", "free city slots"))
        if phrase := self._in_words(pair, step, bool(new)):
            return phrase
        names = [key for key in pair.address[:5] if isinstance(key, str)]
        topic = ".".join(names[1:3] if names[0] == "civs" else names[:2]).removeprefix("game.")
        return Phrase("Bookkeeping", 0, plain, topic)

    def _in_words(self, pair: FieldPair, step: str, now_set: bool) -> Phrase | None:
        steps = pair.path.split(".")
        match pair.address:
            case ("tiles", tile, layer, *_):
                field = " ".join(steps[2:])
                topic = field if layer in ("works", "works2") else str(layer)
                minor = layer not in ("terrain", "works", "works2")
                return Phrase("Tiles", minor, f"Tile {tile}: {field} {step}", topic)
            case ("game", "active_mask", int(slot)):
                event = "entered the game" if now_set else "are out of the game"
                return Phrase("Civs", 0, f"{self.civs[slot]} {event} (slot {slot})")
            case ("game", field, *_) if field in _GAME_FIELDS:
                return Phrase("Game", _weight(field, _GAME_FIELDS), f"{' '.join(steps[1:])} {step}")
            case ("civs", int(civ), "units", int(slot), *fields):
                return self._unit(pair, civ, slot, fields, f"{steps[-1]} {step}")
            case ("civs", int(civ), "advances", int(advance)):
                verb = "learned" if now_set else "no longer know"
                return Phrase(
                    "Advances", 0, f"{self.civs[civ]} {verb} {tables.ADVANCES[advance].name}"
                )
            case ("civs", int(a), "diplomacy", int(b), str(flag)) if flag in _RELATIONS:
                text = _RELATIONS[flag][not now_set].format(a=self.civs[a], b=self.civs[b])
                return Phrase("Diplomacy", _weight(flag, tuple(_RELATIONS)), text)
            case ("civs", int(civ), field) if field in _CIV_FIELDS + _CIV_FIELDS_MINOR:
                who = f"Slot {civ}" if field == "name" else self.civs[civ]
                weight = _weight(field, _CIV_FIELDS + _CIV_FIELDS_MINOR)
                return Phrase("Civs", weight, f"{who}: {field} {step}")
            case ("cities", int(slot), *fields):
                return self._city(pair, slot, fields, f"{' '.join(steps[2:])} {step}", now_set)
            case ("city_names", _):
                return Phrase("Cities", len(_CITY_FIELDS), f"City name {step}")
            case ("wonders", int(wonder)) if wonder in tables.WONDERS:
                return Phrase("Wonders", 0, f"{tables.WONDERS[wonder]}: {step}")
            case ("unit_types", int(type_id), field):
                name = self.old.unit_types.title_of(type_id)
                return Phrase("Unit types", 0, f"{name}: {field} {step}")
            case ("history", int(index)):
                told = self._happenings[pair.new is not None][index]
                prefix = "" if pair.old is None else "Now " if pair.new else "Gone: "
                return Phrase("History", 0, f"{prefix}{told}")
        return None

    def _city(
        self, pair: FieldPair, slot: int, fields: list[Key], plain: str, now_set: bool
    ) -> Phrase | None:
        before, after = self.old.cities[slot], self.new.cities[slot]
        if not fields:
            city = after if pair.new else before
            owner = city.save.civs.title_of(city.owner)
            event = f"was founded at {city.position}" if pair.new else "is gone"
            return Phrase("Cities", 0, f"{city.title} ({owner}) {event}")
        if fields[0] not in _CITY_FIELDS:
            return None
        if before.position != after.position and before.name_id != after.name_id:
            text = f"{before.title} is gone; {after.title} was founded at {after.position}"
            return Phrase("Cities", 0, text)
        if fields[0] == "buildings" and isinstance(fields[1], int):
            plain = f"{'gained' if now_set else 'lost'} {tables.BUILDINGS[fields[1]]}"
        weight = 2 if fields == ["buildings", tables.PALACE] else _weight(fields[0], _CITY_FIELDS)
        return Phrase("Cities", weight, f"{after.title}: {plain}")

    def _unit(
        self, pair: FieldPair, civ: int, slot: int, fields: list[Key], plain: str
    ) -> Phrase | None:
        if fields and (fields[0] not in _UNIT_FIELDS or fields[-1] == "ai_flag"):
            return None
        before, after = self.old.civs[civ].units[slot], self.new.civs[civ].units[slot]
        who = f"{self.civs[civ]}: unit {slot},"
        if pair.new is None:
            return Phrase("Units", 0, f"{who} {before.title} at {before.position} is gone")
        if pair.old is None:
            return Phrase("Units", 0, f"{who} {after.title} appeared at {after.position}")
        if before.type != after.type:
            text = f"{before.title} at {before.position} is now {after.title} at {after.position}"
            return Phrase("Units", 1, f"{who} {text}")
        if fields[0] in ("x", "y"):
            return Phrase(
                "Units", 2, f"{who} {after.title} moved {before.position} -> {after.position}"
            )
        return Phrase("Units", 3, f"{who} {after.title}: {plain}")
