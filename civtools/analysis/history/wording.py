"""The sentences for log entries and civil wars."""

from __future__ import annotations

from typing import Any

from civformats.history import Kind
from civtools.analysis.history.tribes import CivName
from civtools.common.wording import join_and, pluralize
from civtools.model.names import Names
from civtools.save import Save


def describe_entry(save: Save, names: Names, kind: Kind, fields: Any, who: list[CivName]) -> str:
    """Return an entry as the game's own printout words it. `who` has the civs that it names."""

    def named(value_type: str) -> str:
        return names[value_type].names.get(fields[value_type], f"{value_type} {fields[value_type]}")

    first, second, *_ = [*(civ.name for civ in who), "Nobody", "Nobody"]
    match kind:
        case Kind.CITY_FOUNDED if not who:
            return f"{save.city_names[fields.name_id]} destroyed"
        case Kind.CITY_FOUNDED:
            return f"{first} found the city of {save.city_names[fields.name_id]}"
        case Kind.CITY_CAPTURED:
            return f"{first} capture {save.city_names[fields.name_id]}"
        case Kind.WAR:
            return f"{first} declare war on {second}"
        case Kind.PEACE:
            return f"{first} make peace with {second}"
        case Kind.ADVANCE:
            return f"{first} discover {named('advance')}"
        case Kind.FIRST_UNIT:
            return f"{first} build the first {named('unit_type')}"
        case Kind.GOVERNMENT:
            return f"{first} change to {named('government')}"
        case Kind.WONDER:
            return f"{first} build {named('wonder')}"
        case Kind.SUMMARY:
            people = f"{fields.population * 10_000:,} people"
            return f"You have {pluralize(fields.cities, 'city')} and {people}"
        case Kind.RANKING:
            return f"Ranking: {', '.join(civ.name for civ in who)}"
        case Kind.CIV_DESTROYED if not who:
            return "No civilization destroyed by Nobody"
        case Kind.CIV_DESTROYED:
            return f"{who[0].adjective} civilization destroyed by {second}"


def describe_war(rebels: str, parent: str | None, capital: str | None, cities: list[str]) -> str:
    """Return a sentence with what is known about a civil war."""
    source = f"the {parent}" if parent else "an unknown civ"
    text = f"Civil war (inferred): the {rebels} break from {source}"
    if capital:
        text += f" when {capital} falls"
    if cities:
        text += f", taking {join_and(cities)}"
    return text
