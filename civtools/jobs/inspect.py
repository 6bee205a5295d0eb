"""A save's contents as rows of plain values, for `inspect` and the report."""

from typing import Any

from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.names import Names
from civtools.model.save import Civ, Save

Row = dict[str, Any]


def _name(names: Names, meaning: str, number: int) -> str:
    return names[meaning].names.get(number) or f"{number}?"


def _playing(save: Save) -> list[Civ]:
    return [civ for civ in save.civs if civ.in_play]


def game(save: Save) -> Row:
    return {
        "date": year_text(save.game.year),
        "year": save.game.year,
        "turn": save.game.turn,
        "difficulty": _name(Names(save), "difficulty", save.game.difficulty),
        "human": save.civs.title_of(save.game.human),
        "human_slot": save.game.human,
        "edition": save.edition.name,
        "has_map": save.has_map,
    }


def civs(save: Save) -> list[Row]:
    names, rows = Names(save), []
    for civ in _playing(save):
        cities = civ.cities
        rows.append(
            {
                "slot": civ.slot,
                "name": civ.title,
                "leader": civ.leader,
                "color": civ.color,
                "human": civ.is_human,
                "rank": civ.rank,
                "cities": len(cities),
                "population": sum(city.size for city in cities),
                "units": len(civ.units),
                "advances": len(list(civ.advances)),
                "treasury": civ.treasury,
                "government": _name(names, "government", civ.government),
                "capital": ", ".join(city.title for city in cities if city.has_palace),
                "start_x": civ.start_x,
                "vendettas": [other.title for other in civ.vendettas],
            }
        )
    return rows


def cities(save: Save) -> list[Row]:
    names = Names(save)
    return [
        {
            "slot": city.slot,
            "name": city.title,
            "owner": save.civs.title_of(city.owner),
            "owner_slot": city.owner,
            "position": str(city.position),
            "size": city.size,
            "capital": city.has_palace,
            "production": _name(names, "production", city.production),
            "buildings": [tables.BUILDINGS[building] for building in city.buildings],
            "disorder": city.disorder,
        }
        for city in sorted(save.cities, key=lambda city: city.owner)
    ]


def units(save: Save) -> list[Row]:
    names = Names(save)
    return [
        {
            "civ": unit.civ.title,
            "civ_slot": unit.civ.slot,
            "slot": unit.slot,
            "type": unit.title,
            "position": str(unit.position),
            "home": _name(names, "city_or_none", unit.home),
            "status": [flag for flag in ("veteran", "fortified", "sentry") if getattr(unit, flag)]
            + ([_name(names, "work", unit.work)] if unit.work else []),
        }
        for unit in save.units
    ]


def diplomacy(save: Save) -> list[Row]:
    nations = [civ for civ in _playing(save) if not civ.is_barbarian]
    return [
        {
            "civ": civ.title,
            "civ_slot": civ.slot,
            "toward": other.title,
            "toward_slot": other.slot,
            "state": civ.diplomacy[other.slot].state,
            "vendetta": civ.diplomacy[other.slot].vendetta,
            "embassy": civ.diplomacy[other.slot].embassy,
        }
        for civ in nations
        for other in nations
        if other is not civ
    ]


def advances(save: Save) -> list[Row]:
    return [
        {
            "civ": civ.title,
            "civ_slot": civ.slot,
            "advances": sorted(tables.ADVANCES[advance] for advance in civ.advances),
        }
        for civ in _playing(save)
        if not civ.is_barbarian
    ]


def wonders(save: Save) -> list[Row]:
    names, rows = Names(save), []
    for wonder, name in tables.WONDERS.items():
        site = save.wonders[wonder]
        if site != tables.NONE:
            city = save.cities.get(site)
            owner = save.civs.title_of(city.owner) if city else None
            rows.append({"wonder": name, "city": _name(names, "wonder_site", site), "owner": owner})
    return rows


SECTIONS = {each.__name__: each for each in (civs, cities, units, diplomacy, advances, wonders)}
