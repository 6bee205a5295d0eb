"""Checks on patched values: errors for unsafe ones, and remarks on those that may surprise.

A raw patch skips these checks.
"""

from collections.abc import Iterator

from civtools.common.errors import CivError
from civtools.common.wording import join_and, join_some
from civtools.model.calendar import last_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.paths.nodes import NumberNode
from civtools.model.prerequisites import with_prerequisites
from civtools.model.save import Civ, SaveData, Unit
from civtools.rules.counters import SINGLE_COUNTERS
from civtools.save import Save
from civtools.validation.hazards import verify_pollution

# In turns. For Settlers, `fuel` counts the turns of work done.
_LONGEST_WORK = 15
_FREE_SLOT = 0xFF


def require_unambiguous(node: NumberNode, number: int) -> None:
    """Refuse a value that the game would misinterpret."""
    save = node.save
    match node.address:
        case ("cities", int(slot), "routes", _) if number == slot:
            raise CivError("a city cannot trade with itself", "bad-value")
        case ("civs", int(civ), "units", _, "home"):
            _refuse_foreign_home(save, civ, number)
        case ("civs", int(civ), "units", int(slot), "fuel"):
            _refuse_excess_fuel(save.civs[civ].units[slot], number)
        case ("civs", int(civ), "units", int(slot), "status", "work") if number:
            if save.civs[civ].units[slot].type != UnitId.SETTLERS:
                cause = "only Settlers can have work orders; for aircraft, this means go home"
                raise CivError(cause, "bad-value")


def _refuse_foreign_home(save: SaveData, civ: int, city_slot: int) -> None:
    home = save.cities.get(city_slot)
    if home and home.owner != civ:
        raise CivError(
            f"{home.title} belongs to the {save.civs.title_of(home.owner)}, "
            f"so it cannot support a unit of the {save.civs[civ].title}",
            "bad-value",
        )


def _refuse_excess_fuel(unit: Unit, fuel: int) -> None:
    most = _LONGEST_WORK
    if unit.moves_on(Domain.AIR):
        most = unit.stats.fuel
    if fuel > most:
        raise CivError(
            f"{fuel} is out of range for a {unit.title}: expected 0..{most}", "bad-value"
        )


def require_consistent(node: NumberNode, number: int) -> None:
    """Refuse a number that would contradict another part of the save."""
    reason = _contradiction(node, number)
    if reason is not None:
        raise CivError(f"this would damage the save: {reason}", "would-damage")


def _contradiction(node: NumberNode, number: int) -> str | None:
    """Return why a value contradicts another field, or None if it does not."""
    save = node.save
    match node.address:
        case ("game", "human_mask", slot):
            is_human = slot == save.game.human
            if bool(number) != is_human:
                return "this field must match game.human"
        case ("game", "active_mask", int(slot)):
            civ = save.civs[slot]
            if not civ.cities and not civ.units:
                return "the slot has no cities or units, so it cannot be active"
        case ("game", "history_length"):
            ends = [entry.end for entry in save.history]
            if number != 0 and number not in ends:
                return "the length must be at the end of an entry"
        case ("history", _, "head", "kind"):
            return "the kind determines the entry's length"
        case ("civs", _, "units", _, "next") | ("tiles", _, "occupier", _):
            return "this field must match the units' positions"
        case ("cities", int(slot), "x" | "y" as axis):
            place = save.cities[slot].position._replace(**{axis: number})
            if place.on_map and not _has_city_flag_but_no_city(save, place):
                return "the map would show the city on its old tile; set its position instead"
        case ("cities", int(slot), "status", _):
            status = node.field.parts[node.key].put(save.cities[slot].status, number)
            if status == _FREE_SLOT:
                return "a status with every flag set marks a free slot"
        case ("cities", _, "name_id"):
            if any(city.name_id == number for city in save.cities):
                return "another city uses that entry of city_names"
        case ("tiles", _, "continent"):
            return "continent numbers must match the coastlines"
        case ("tiles", str(tile), "works", "city"):
            has_city = save.cities.at(Position.parse(tile)) is not None
            if bool(number) != has_city:
                return "this flag must match the list of cities"
    return None


def _has_city_flag_but_no_city(save: SaveData, place: Position) -> bool:
    return save.cities.at(place) is None and save.tiles[place].city


_RECOUNTED = (*SINGLE_COUNTERS, "rank")


def date_remarks(before: Save, after: Save) -> Iterator[str]:
    """Yield remarks on the effects of a new turn, year or difficulty."""
    old = before.game
    new = after.game
    if old.turn != new.turn or old.year != new.year:
        expected = year_of(new.turn, start_of_single_years(new.turn, new.year))
        if expected != new.year:
            yield (
                f"The year is {year_text(new.year)}, but turn {new.turn} is normally "
                f"{year_text(expected)}. The game advances the turn and the year separately, "
                "and dates its event log by the turn."
            )
    if old.difficulty != new.difficulty:
        end = last_year(new.difficulty)
        if new.year < end:
            yield f"At this difficulty, the game ends in {year_text(end)}."
        for finding in verify_pollution(after):
            yield f"{finding.message}."


def prerequisite_remarks(before: Save, after: Save) -> Iterator[str]:
    """Yield a remark for each advance that a civ was given without its prerequisites."""
    for civ, was in zip(after.civs.nations, before.civs.nations, strict=True):
        if civ.advances.bits == was.advances.bits:
            continue
        for advance in sorted(set(civ.advances) - set(was.advances)):
            missing = [
                each.title for each in reversed(with_prerequisites(advance)) if not civ.knows(each)
            ]
            if missing:
                yield (
                    f"The {civ.title} now know {advance.title} without its prerequisites: "
                    f"they lack {join_some(missing, 3)}."
                )


def vendetta_remarks(before: Save, after: Save) -> Iterator[str]:
    """Yield a remark for each civ that has a new government, but still holds a vendetta."""
    for civ, was in zip(after.civs.nations, before.civs.nations, strict=True):
        if civ.government == was.government:
            continue
        if targets := [other.title for other in after.civs if civ.diplomacy[other.slot].vendetta]:
            yield (
                "In the game, a change of government ends a civ's vendettas. This edit keeps the "
                f"{civ.possessive} vendetta against the {join_and(targets)}. To end it, set "
                f"civs.{civ.slot}.diplomacy.*.vendetta=false."
            )


def overwrite_remarks(civ: Civ, field: str) -> Iterator[str]:
    """Yield a remark if the game will overwrite a civ's field."""
    if field in _RECOUNTED:
        yield f"The game recalculates the {civ.possessive} {field} every turn."
    elif field in ("tax_rate", "science_rate", "luxury_rate") and not civ.is_human:
        yield f"The AI resets the {civ.possessive} rates every turn."
    elif field == "government" and not civ.is_human:
        yield f"The AI reconsiders the {civ.possessive} government every 8 turns."
