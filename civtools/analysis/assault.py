"""The assault planner: an army's chances against a city, and the smallest army that takes it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from civtools.common.errors import CivError, damage_errors
from civtools.common.wording import format_percent, join_counts, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.lookup import find_target
from civtools.model.names import Named, Names
from civtools.model.save import City, Civ, SaveData
from civtools.model.unit import UnitType
from civtools.output.document import Document, Fields, Headline, Notice, Span, Table, Text
from civtools.output.result import Result, view
from civtools.rules.assault import (
    AssaultChances,
    Attacker,
    army_needed,
    assault_chances,
    garrison_of,
)
from civtools.rules.events import CityRef
from civtools.save import SaveLike, opened

# In percent.
GOALS = (50, 90, 99)
_GROUP = re.compile(r"(?:(?P<count>\d{1,9})\s*(?:[x*]\s|\s))?\s*(?P<kind>.*)", re.I | re.S)
_VETERAN = re.compile(r"(veteran|vet\.?)\s+", re.I)
# A smaller chance of destroying a city is shown, but gets no warning.
_WORTH_A_WARNING = 0.01
RESULTS = {
    "captured": "the garrison is dead, and a unit can enter",
    "emptied": "the garrison is dead, but no unit can enter this turn",
    "destroyed": "the attacks kill the last citizen",
    "held": "a defender survives",
}


@dataclass(frozen=True)
class AssaultPlan(Result):
    """An assault on a city. Units are named as in `veteran Legion`.

    assault: the chances of the `army`, or None if there is none.
    needed: for each chance in percent, the fewest of `needed_unit`, or None if no army will do.
    needed_for: what that chance is of: `captured`, or `emptied` for ships and aircraft.
    chances_of_needed: the chances of the largest of those armies.
    """

    city: CityRef
    is_capital: bool
    garrison: list[str]
    army: Sequence[str] = ()
    assault: AssaultChances | None = None
    needed_unit: str = ""
    needed: dict[int, int | None] | None = None
    needed_for: str = "captured"
    chances_of_needed: AssaultChances | None = None

    @property
    def warnings(self) -> list[str]:
        """The ways in which the assault can destroy the city."""
        chances, warnings = self.assault or self.chances_of_needed or AssaultChances(), []
        if chances.destroyed >= _WORTH_A_WARNING:
            lost = "civil war, plunder or advance" if self.is_capital else "plunder or advance"
            warnings.append(
                f"The attacks can destroy {self.city} before a unit enters it "
                f"({format_percent(chances.destroyed)}). Then there is no {lost}."
            )
        if chances.razed_on_entry >= _WORTH_A_WARNING:
            warnings.append(
                f"Entering can destroy {self.city} ({format_percent(chances.razed_on_entry)}). "
                "That still counts as a capture."
            )
        if self.needed and None in self.needed.values():
            warnings.append(
                f"Some chances are out of reach: the attacks destroy {self.city} first, or they "
                f"need more than {tables.USABLE_UNIT_SLOTS} units."
                + (" A destroyed capital causes no civil war." if self.is_capital else "")
            )
        return warnings

    def to_json(self) -> dict[str, Any]:
        """Return the chances and the army needed as JSON data."""
        document: dict[str, Any] = {"city": self.city.slot, "garrison": self.garrison}
        if self.assault:
            chances = {key: round(value, 12) for key, value in self.assault._asdict().items()}
            document |= {"army": list(self.army), "assault": chances}
        if self.needed:
            document["needed"] = {str(goal): count for goal, count in self.needed.items()}
            document |= {"needed_unit": self.needed_unit, "needed_for": self.needed_for}
        return document | {"warnings": self.warnings}


def plan_assault(
    save: SaveLike,
    city: Named,
    army: Sequence[str] = (),
    by: Named = "human",
    *,
    need: str | None = None,
) -> AssaultPlan:
    """Return the exact chances of an assault, or the fewest units of the type `need` for one.

    `army` lists units in the order of their attacks, as in "3 Catapult, 1 veteran Legion". They
    need not exist, and start beside the city with full moves. With neither argument, the army is
    the units that stand beside the city.
    """
    with opened(save) as own, damage_errors():
        own.require_map()
        target, civ = _find_city(own, city), own.civs[by]
        if target.owner == civ.slot:
            raise CivError(f"{target.title} belongs to the {civ.title}. Choose another attacker")
        attackers = [each for text in army for each in parse_army(target, text)]
        if not army and need is None:
            attackers = adjacent_army(target, civ)
        return make_plan(target, civ, attackers, None if need is None else _attacker(target, need))


def _find_city(save: SaveData, city: Named) -> City:
    if not (isinstance(city, str) and "," in city):
        return find_target(save, city)
    found = save.cities.at(Position.parse(city))
    if found is None:
        raise CivError(f"there is no city at {city}", hint="an assault needs a city")
    return found


def make_plan(
    city: City, civ: Civ, army: Sequence[Attacker] = (), need: Attacker | None = None
) -> AssaultPlan:
    """Return the plan for units that are already placed."""
    _require_possible(len(army))
    plan: dict[str, Any] = {}
    if army:
        plan["army"] = [unit_name(each.stats, each.veteran) for each in army]
        plan["assault"] = assault_chances(city, civ, army)
    if need:
        if not need.can_attack:
            raise CivError(f"a unit of the type {need.stats} cannot attack a city")
        armies = army_needed(city, civ, need, [goal / 100 for goal in GOALS])
        plan["needed"] = {goal: each and each[0] for goal, each in zip(GOALS, armies, strict=True)}
        plan["chances_of_needed"] = next((each[1] for each in reversed(armies) if each), None)
        plan["needed_unit"] = unit_name(need.stats, need.veteran)
        plan["needed_for"] = "captured" if need.can_enter else "emptied"
    garrison = [unit_name(unit.stats, unit.veteran) for unit in garrison_of(city)]
    return AssaultPlan(CityRef.of(city), city.has_palace, garrison, **plan)


def _require_possible(count: int) -> None:
    if count > tables.USABLE_UNIT_SLOTS:
        most = tables.USABLE_UNIT_SLOTS
        cause = f"an army of {count:,} is too large: a civ can have at most {most} units"
        raise CivError(cause, "too-large")


def unit_name(stats: UnitType, is_veteran: bool) -> str:
    """Return a name such as `veteran Legion`."""
    return f"{'veteran ' if is_veteran else ''}{stats.name or stats.slot}"


def parse_unit(save: SaveData, text: str) -> tuple[UnitType, bool]:
    """Return the type in a text such as `veteran Legions`, and whether it says veteran."""
    text = text.strip()
    names = Names(save)["unit_type"]
    prefix = None if names.knows(text) else _VETERAN.match(text)
    name = text[prefix.end() :] if prefix else text
    if not names.knows(name) and names.knows(name.removesuffix("s")):
        name = name.removesuffix("s")
    stats = save.unit_types[name]
    if stats.slot == UnitId.NUCLEAR:
        raise CivError(f"a unit of the type {stats} destroys its target without a fight")
    return stats, bool(prefix)


def parse_army(city: City, text: str) -> list[Attacker]:
    """Return the units in a text such as `3 Catapult, veteran Legion`, placed beside a city."""
    army: list[Attacker] = []
    for part in filter(str.strip, text.split(",")):
        group = _GROUP.fullmatch(part.strip())
        assert group is not None
        count = int(group["count"] or 1)
        _require_possible(len(army) + count)
        army += [_attacker(city, group["kind"])] * count
    if not army:
        raise CivError("the army has no units", "bad-value", hint='write one such as "3 Catapult"')
    return army


def _attacker(city: City, text: str) -> Attacker:
    return place_beside(city, *parse_unit(city.save, text))


def place_beside(city: City, stats: UnitType, is_veteran: bool) -> Attacker:
    """Return a unit on a tile beside a city. An aircraft is over land if there is any."""
    oceans = {city.save.tiles[place].is_ocean for place in city.position.around()}
    on_ocean = stats.domain == Domain.SEA or (stats.domain == Domain.AIR and False not in oceans)
    if on_ocean not in oceans:
        ground = "ocean" if on_ocean else "land"
        raise CivError(f"{city.title} has no {ground} beside it for a unit of the type {stats}")
    return Attacker(stats, is_veteran, on_ocean)


def adjacent_army(city: City, civ: Civ) -> list[Attacker]:
    """Return a civ's units beside a city that can attack or enter it, the strongest first."""
    units = [
        Attacker(unit.stats, unit.veteran, unit.tile.is_ocean)
        for place in city.position.around()
        for unit in civ.units.at(place)
        if unit.has_known_type and unit.type != UnitId.NUCLEAR
    ]
    able = (unit for unit in units if unit.can_attack or unit.can_enter)
    return sorted(able, key=lambda unit: -unit.stats.attack * (3 if unit.veteran else 2))


def buildable_types(civ: Civ) -> list[UnitType]:
    """Return the unit types that a civ's advances allow, and have not made obsolete."""

    def knows(advance: int) -> bool:
        return advance in tables.ADVANCES and civ.knows(advance)

    return [
        stats
        for stats in civ.save.unit_types
        if (stats.requires == tables.NONE or knows(stats.requires))
        and not knows(stats.obsoleted_by)
    ]


def best_attacker(civ: Civ) -> UnitType | None:
    """Return the land unit with the highest attack that a civ can build, if there is one."""
    candidates = (Attacker(stats, False, on_ocean=False) for stats in buildable_types(civ))
    able = [each.stats for each in candidates if each.can_attack and each.can_enter]
    return max(able, key=lambda stats: (stats.attack, stats.moves, -stats.cost), default=None)


def describe_army(army: Sequence[str]) -> str:
    """Return units in their order, as in `3 Catapult, 1 veteran Legion`."""
    return ", ".join(f"{len(list(units))} {name}" for name, units in groupby(army))


def describe_needed(plan: AssaultPlan) -> str:
    """Return the armies needed, as in `2 Catapult for 50%, 4 for 90%, 7 for 99%`."""
    counts = {goal: count for goal, count in (plan.needed or {}).items() if count}
    if not counts:
        return f"no army of {plan.needed_unit} has a {GOALS[0]}% chance"
    (goal, count), *others = counts.items()
    more = "".join(f", {count} for {goal}%" for goal, count in others)
    return f"{count} {plan.needed_unit} for {goal}%{more}"


@view
def _plan(plan: AssaultPlan) -> Document:
    city = Span(plan.city.name, places=[plan.city.position], path=f"cities.{plan.city.slot}")
    if plan.assault:
        chance = format_percent(plan.assault.captured)
        yield Headline(["The chance to capture ", city, f" is {chance}"])
    elif plan.needed:
        verb = "To capture " if plan.needed_for == "captured" else "To empty "
        yield Headline([verb, city, ": ", describe_needed(plan)])
    else:
        yield Headline(["No unit beside ", city, " can attack it"])
    yield from plan_blocks(plan)


def plan_blocks(plan: AssaultPlan) -> Document:
    """Yield the two sides, the chance of each result, and any warnings."""
    yield Fields(list(_sides(plan)))
    if plan.assault:
        rows: list[list[Text]] = [
            [result.title(), format_percent(getattr(plan.assault, result)), meaning]
            for result, meaning in RESULTS.items()
        ]
        yield Table(("Result", "Chance", "Meaning"), rows)
    yield from map(Notice, plan.warnings)


def _sides(plan: AssaultPlan) -> Iterator[tuple[str, Text]]:
    if plan.assault:
        yield "Army", describe_army(plan.army)
    yield "Garrison", f"{join_counts(plan.garrison) or 'none'}, in a city of size {plan.city.size}"
    if plan.assault:
        units = pluralize(len(plan.army), "unit")
        yield "Expected losses", f"{plan.assault.expected_losses:.2f} of {units}"
    if plan.assault and plan.needed:
        yield "Army needed", describe_needed(plan)
