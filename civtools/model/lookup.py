"""Resolving names that can refer to more than one kind of thing."""

from collections.abc import Iterable

from civtools.common.errors import MISSING, CivError, UnknownNameError
from civtools.common.name_match import as_integer, unknown_name
from civtools.model.geometry import Position
from civtools.model.names import Named, Names
from civtools.model.save import City, Civ, SaveData


def civ_or_city(save: SaveData, name: str, also: Iterable[str] = ()) -> Civ | City:
    """Return the civ or city with a name. `also` has more words to suggest for a typo."""
    names = Names(save)
    is_civ, is_city = (names[index_type].knows(name) for index_type in ("civ", "city"))
    if is_civ and is_city:
        raise UnknownNameError(
            f"{name!r} is both a civ and a city", hint="use the civ's color, or rename one"
        )
    if is_civ or is_city:
        return save.civs[name] if is_civ else save.cities[name]
    choices = (*also, *names["civ"].names.values(), *names["city"].names.values())
    raise unknown_name(
        "section, civ or city" if also else "civ or city", name, filter(None, choices)
    )


def city_in_use(save: SaveData, name: Named) -> City:
    """Return a city by name or slot. Raise an error if the slot is free."""
    city = save.cities[name]
    if not city.in_use:
        raise UnknownNameError(f"city slot {city.slot} is free", subcode=MISSING)
    return city


def find_target(save: SaveData, name: Named) -> City:
    """Return a city by name or slot, or else the capital of the civ with that name."""
    names = Names(save)
    if isinstance(name, str) and as_integer(name) is None and not names["city"].knows(name):
        name = civ_or_city(save, name)
    if not isinstance(name, Civ):
        return city_in_use(save, name)
    capital = save.civs[name].capital
    if capital is None:
        raise CivError(f"the {name.title} have no capital", hint="name one of their cities")
    return capital


def place_of(save: SaveData, where: object, names: Names | None = None) -> Position:
    """Return the position for `(x, y)`, `"x,y"` or a city's name, which is found in `names`."""
    if not isinstance(where, str) or not any(map(str.isalpha, where)):
        return Position.of(where)
    slot = (names or Names(save))["city"].find(where)
    return Position.of(city_in_use(save, slot).position)
