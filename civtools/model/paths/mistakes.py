"""Specific errors for paths that modders often try, and that match nothing."""

from collections.abc import Sequence

from civtools.common.errors import UnknownNameError
from civtools.common.name_match import normalize_name
from civtools.common.path_syntax import ALL, join_path
from civtools.model.names import Names

# For each table of rules in CIV.EXE: the words for it, and the part that a save does hold.
_FIXED_RULES = {
    "building": ("buildings improvements", "cities.CITY.buildings.{}=true"),
    "wonder": ("wonders", "wonders.{}=CITY"),
    "advance": ("advances tech techs technologies", "civs.CIV.advances.{}=true"),
    "terrain": ("terrains", "tiles.X,Y.terrain={}"),
    "government": ("governments", "civs.CIV.government={}"),
}


def better_path_error(names: Names, steps: Sequence[str]) -> UnknownNameError | None:
    """Return an error that explains an unknown path, or None if there is nothing to add."""
    first = normalize_name(steps[0])
    if len(steps) > 2:
        for kind, (words, example) in _FIXED_RULES.items():
            is_member = steps[1] == ALL or names[kind].knows(steps[1])
            if first in (kind, *words.split()) and (is_member or kind == "building"):
                return _not_in_a_save(kind, example.format(steps[1]))
        if first in ("units", "unit") and (steps[1] == ALL or names["unit_type"].knows(steps[1])):
            return _unit_type_meant(steps[1:])
    if len(steps) > 1 and not (names["civ"].knows(first) or names["city"].knows(first)):
        if names["unit_type"].knows(first):
            return _unit_type_meant(steps)
        for kind in ("building", "wonder"):
            if names[kind].knows(first):
                return _not_in_a_save(kind, _FIXED_RULES[kind][1].format(steps[0]))
    return None


def _not_in_a_save(kind: str, example: str) -> UnknownNameError:
    return UnknownNameError(
        f"a save does not hold the rules for {kind}s: they are fixed in the game's program",
        hint=f"only the rules in unit_types can be changed. A save does hold {example}",
    )


def _unit_type_meant(steps: Sequence[str]) -> UnknownNameError:
    path = join_path(*steps)
    return UnknownNameError(
        "the path does not say whether it means a unit type or a civ's units",
        hint=f"use unit_types.{path} or civs.CIV.units.{path}",
    )
