"""The numbers that fit their fields, and that only a raw patch may set all the same."""

from collections.abc import Iterator

from civtools.common.errors import CivError
from civtools.common.wording import join_some
from civtools.model.calendar import last_year, start_of_single_years, year_of, year_text
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.paths.nodes import NumberNode
from civtools.model.prerequisites import lineage
from civtools.model.save import Civ, SaveData, Unit
from civtools.rules.counters import SINGLE_COUNTERS
from civtools.save import Save
from civtools.validation.hazards import verify_pollution

# In turns. For Settlers, `fuel` counts the work done.
_LONGEST_WORK = 15
_FREE_SLOT = 0xFF


def refuse_misreading(node: NumberNode, number: int) -> None:
    """Refuse a number that the game would take for something else than was meant."""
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
                cause = "only Settlers work; to an aircraft, this means go home"
                raise CivError(cause, "bad-value")


def _refuse_foreign_home(save: SaveData, civ: int, city_slot: int) -> None:
    home = save.cities.get(city_slot)
    if home and home.owner != civ:
        raise CivError(
            f"{home.title} is a city of the {save.civs.title_of(home.owner)}, "
            f"so it supports no unit of the {save.civs[civ].title}",
            "bad-value",
        )


def _refuse_excess_fuel(unit: Unit, fuel: int) -> None:
    most = _LONGEST_WORK
    if unit.moves_on(Domain.AIR):
        most = unit.stats.fuel
    if fuel > most:
        raise CivError(f"the game cannot take {fuel}: a {unit.title} has 0..{most}", "bad-value")


def refuse_contradiction(node: NumberNode, number: int) -> None:
    """Refuse a number that would contradict another part of the save."""
    reason = _contradiction(node, number)
    if reason is not None:
        raise CivError(f"that alone would damage the save: {reason}", "would-damage")


def _contradiction(node: NumberNode, number: int) -> str | None:
    """Say what a field has to agree with, unless the number does agree."""
    save = node.save
    match node.address:
        case ("game", "human_mask", slot):
            is_human = slot == save.game.human
            if bool(number) != is_human:
                return "it follows game.human"
        case ("game", "active_mask", int(slot)):
            civ = save.civs[slot]
            if not civ.cities and not civ.units:
                return "an empty slot has nothing to revive"
        case ("game", "history_length"):
            ends = [entry.end for entry in save.history]
            if number != 0 and number not in ends:
                return "it must be the end of an entry"
        case ("history", _, "head", "kind"):
            return "the kind sets the entry's length"
        case ("civs", _, "units", _, "next") | ("tiles", _, "occupier", _):
            return "it follows from where the units stand"
        case ("cities", int(slot), "x" | "y" as index_type):
            place = save.cities[slot].position._replace(**{index_type: number})
            if place.on_map and not _has_city_flag_but_no_city(save, place):
                return "the map would keep the city on its old tile; set its position to move it"
        case ("cities", int(slot), "status", _):
            status = node.field.parts[node.key].put(save.cities[slot].status, number)
            if status == _FREE_SLOT:
                return "a status with every flag set marks a free slot"
        case ("cities", _, "name_id"):
            if any(city.name_id == number for city in save.cities):
                return "another city has that entry of city_names"
        case ("tiles", _, "continent"):
            return "the numbers follow from the coasts, by a survey"
        case ("tiles", str(tile), "works", "city"):
            has_city = save.cities.at(Position.parse(tile)) is not None
            if bool(number) != has_city:
                return "it must match the list of cities"
    return None


def _has_city_flag_but_no_city(save: SaveData, place: Position) -> bool:
    return save.cities.at(place) is None and save.tiles[place].city


_RECOUNTED = (*SINGLE_COUNTERS, "rank")


def clock_remarks(before: Save, after: Save) -> Iterator[str]:
    """Say what a new turn, year or difficulty brings. The game steps turn and year apart."""
    old = before.game
    new = after.game
    if old.turn != new.turn or old.year != new.year:
        expected = year_of(new.turn, start_of_single_years(new.turn, new.year))
        if expected != new.year:
            yield (
                f"Turn {new.turn} is {year_text(expected)} by the game's calendar, "
                f"and the year is {year_text(new.year)}. "
                "The game steps each by itself, and dates its log by the turn."
            )
    if old.difficulty != new.difficulty:
        end = last_year(new.difficulty)
        if new.year < end:
            yield f"At this difficulty, the game ends in {year_text(end)}."
        for finding in verify_pollution(after):
            yield f"{finding.message}."


def gaps_in_knowledge(before: Save, after: Save) -> Iterator[str]:
    """Say which advances a civ has been given without those that lead to them."""
    for civ, was in zip(after.civs.nations, before.civs.nations, strict=True):
        if civ.advances.bits == was.advances.bits:
            continue
        for advance in sorted(set(civ.advances) - set(was.advances)):
            missing = [each.title for each in reversed(lineage(advance)) if not civ.knows(each)]
            if missing:
                yield (
                    f"The {civ.title} get {advance.title} without its prerequisites: "
                    f"they lack {join_some(missing, 3)}."
                )


def overwritten(civ: Civ, field: str) -> Iterator[str]:
    """Say when the game will put a value of its own into a civ's field."""
    if field in _RECOUNTED:
        yield f"The game counts the {civ.possessive} {field} afresh each turn."
    elif field in ("tax_rate", "science_rate", "luxury_rate") and not civ.is_human:
        yield f"The computer sets the {civ.possessive} rates anew each turn."
    elif field == "government" and not civ.is_human:
        yield f"The computer thinks the {civ.possessive} government over every 8 turns."
