"""One entry of the log in words."""

from __future__ import annotations

from typing import Any

from civformats.history import Kind
from civtools.analysis.history.tribes import People
from civtools.common.wording import pluralize
from civtools.model.names import Names
from civtools.save import Save


def sentence(save: Save, names: Names, kind: Kind, fields: Any, who: list[People]) -> str:
    """Put one entry into the words of the game's own printout. `who` are the civs that it names."""

    def named(value_type: str) -> str:
        return names[value_type].names.get(fields[value_type], f"{value_type} {fields[value_type]}")

    first, second, *_ = [*(people.name for people in who), "Nobody", "Nobody"]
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
            return f"The human has {pluralize(fields.cities, 'city')} and {people}"
        case Kind.RANKING:
            return f"Ranking: {', '.join(people.name for people in who)}"
        case Kind.CIV_DESTROYED if not who:
            return "No civilization destroyed by Nobody"
        case Kind.CIV_DESTROYED:
            return f"{who[0].adjective} civilization destroyed by {second}"
