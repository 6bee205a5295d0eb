"""Indexes and positions that lead nowhere."""

from collections.abc import Iterator

from civformats.history import readable_length
from civformats.sve import CIV_SLOTS
from civtools.common.wording import listed
from civtools.jobs.check.findings import Finding
from civtools.model import tables
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, PackedNode
from civtools.paths.tree import Root

_GAME = {"human": "human-range", "difficulty": "game-range", "researching": "game-range"}
_CIV = dict.fromkeys(("government", "start_x", "advance_source"), "civ-range")
_UNIT_TYPE = dict.fromkeys(("domain", "requires", "obsoleted_by"), "unit-type-range")
_UNIT = {"type": "unit-type", "x": "unit-position", "y": "unit-position", "home": "unit-home"}
_ORDERS = dict.fromkeys(("goto_x", "goto_y"), "unit-position")
_CITY = {
    "owner": "city-owner",
    "x": "city-position",
    "y": "city-position",
    "size": "city-size",
    "production": "city-production",
    "garrison": "city-garrison",
    "routes": "city-route",
}


def out_of_range(node: Node) -> Iterator[NumberNode]:
    """Find the numbers under a node that their declared meaning does not allow."""
    if isinstance(node, NumberNode) and not isinstance(node, PackedNode):
        if not node.vocabulary.allows(node.number):
            yield node
    else:
        for child in node.children():
            yield from out_of_range(child)


def _finding(code: str, subject: str, node: NumberNode) -> Finding:
    field = node.key if isinstance(node.key, str) else node.parent.key
    vocabulary = node.vocabulary
    is_range = bool(vocabulary.numbers)
    problem = f"outside {vocabulary.describe()}" if is_range else f"no {vocabulary.noun}"
    return Finding(code, node.address, f"{subject}: {field} is {node.number}, which is {problem}")


def _fields(record: Node, subject: str, codes: dict[str, str]) -> Iterator[Finding]:
    for field, code in codes.items():
        for node in out_of_range(record.child(field)):
            yield _finding(code, subject, node)


def verify_game(save: Save) -> Iterator[Finding]:
    root = Root(save)
    yield from _fields(root.child("game"), "The game", _GAME)
    for row in root.child("unit_types").children():
        yield from _fields(row, save.unit_types.title_of(int(row.key)), _UNIT_TYPE)
    for wonder, name in tables.WONDERS.items():
        for node in out_of_range(root.at("wonders", wonder)):
            message = f"{name} stands in city slot {node.number}, which is no city"
            yield Finding("wonder-site", node.address, message)


def verify_civs(save: Save) -> Iterator[Finding]:
    root = Root(save)
    for civ in save.civs:
        # The game never reads these of a slot that is not in play.
        if civ.in_play and not civ.is_barbarian:
            yield from _fields(root.at("civs", civ.slot), civ.title, _CIV)
        tribes = [] if civ.is_barbarian else [civ.slot, civ.slot + CIV_SLOTS]
        if civ.is_barbarian or not civ.active:
            tribes.append(tables.NONE)
        if civ.tribe not in tribes:
            message = f"Slot {civ.slot} has tribe {civ.tribe}, not {listed(tribes, 'or')}"
            yield Finding("civ-tribe", ("civs", civ.slot, "tribe"), message)


def verify_cities(save: Save) -> Iterator[Finding]:
    cities = Root(save).child("cities")
    first_on_tile: dict[tuple[int, int], str] = {}
    for city in save.cities:
        yield from _fields(cities.child(city.slot), city.title, _CITY)
        if city.position in first_on_tile:
            message = f"{city.title} shares {city.position} with {first_on_tile[city.position]}"
            yield Finding("city-position", ("cities", city.slot), message)
        first_on_tile.setdefault(city.position, city.title)


def verify_units(save: Save) -> Iterator[Finding]:
    root = Root(save)
    for civ in save.civs:
        units = root.at("civs", civ.slot, "units")
        for unit in civ.units:
            codes = _UNIT if unit.goto_x == tables.NO_ORDER else _UNIT | _ORDERS
            yield from _fields(units.child(unit.slot), f"{civ.possessive} {unit.title}", codes)


def verify_history(save: Save) -> Iterator[Finding]:
    for entry in Root(save).child("history").children():
        for node in out_of_range(entry):
            yield _finding("history-range", f"History entry {entry.key}", node)
    parsed, length = readable_length(save.history_bytes), save.game.history_length
    if parsed != length:
        message = f"The history should have {length} bytes, but can be read for {parsed}"
        yield Finding("history-broken", ("game", "history_length"), message)
