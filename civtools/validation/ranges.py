"""Indexes and positions that are out of range."""

from collections.abc import Iterator, Mapping

from civformats.history import ENTRIES
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.paths.nodes import Node, NumberNode, PackedNode
from civtools.model.paths.tree import Root
from civtools.model.save import SaveData
from civtools.rules.spawn import possible_tribes
from civtools.validation.finding import Finding

_GAME = {
    "human": "human-range",
    "difficulty": "game-range",
    "researching": "game-range",
    "opponents": "game-range",
}
_CIV = dict.fromkeys(("government", "start_x", "advance_source"), "civ-range")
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


def _out_of_range(node: Node) -> Iterator[NumberNode]:
    """Find the numbers under a node that their declared type does not allow."""
    if isinstance(node, NumberNode) and not isinstance(node, PackedNode):
        if not node.vocabulary.allows(node.number):
            yield node
        return
    for child in node.children():
        yield from _out_of_range(child)


def _finding(code: str, subject: str, node: NumberNode) -> Finding:
    field = node.key
    if isinstance(field, int):
        field = node.parent.key
    message = f"Invalid {field} for {subject}: {node.number}"
    if node.vocabulary.numbers:
        message += f" (allowed: {node.vocabulary.describe()})"
    return Finding(code, node.address, message)


def _verify_fields(record: Node, subject: str, codes: Mapping[str, str]) -> Iterator[Finding]:
    """Find invalid values in a record. `codes` maps each field to check to its finding code."""
    for field, code in codes.items():
        for node in _out_of_range(record.child(field)):
            yield _finding(code, subject, node)


def verify_game(save: SaveData) -> Iterator[Finding]:
    """Find settings and wonders' cities that are out of range."""
    root = Root(save)
    yield from _verify_fields(root.child("game"), "the game", _GAME)
    for wonder, name in tables.WONDERS.items():
        for node in _out_of_range(root.at("wonders", wonder)):
            message = f"{name} is in city slot {node.number}, which has no city"
            yield Finding("wonder-site", node.address, message)


def verify_unit_types(save: SaveData) -> Iterator[Finding]:
    """Find unit types with a garbled name, or a number out of range."""
    for row in Root(save).child("unit_types").children():
        title = save.unit_types.title_of(int(row.key))
        if not save.is_windows and not _is_a_name(row.child("name").raw()):
            title = f"unit type {row.key}"
            yield Finding("unit-type-range", (*row.address, "name"), f"Garbled name for {title}")
        for node in _out_of_range(row):
            yield _finding("unit-type-range", title, node)


def _is_a_name(field: bytes) -> bool:
    name, ending, _ = field.partition(b"\0")
    return bool(name and ending) and min(name) >= ord(" ")


def verify_civs(save: SaveData) -> Iterator[Finding]:
    """Find civs with a field out of range, or a tribe that their slot cannot have."""
    root = Root(save)
    for civ in save.civs:
        # The game never reads these fields for a slot that is not in play.
        if civ.in_play and not civ.is_barbarian:
            yield from _verify_fields(root.at("civs", civ.slot), f"the {civ.title}", _CIV)
        tribes = possible_tribes(civ)
        if civ.tribe not in tribes:
            message = (
                f"Civ slot {civ.slot} has tribe {civ.tribe}, but must have {join_and(tribes, 'or')}"
            )
            yield Finding("civ-tribe", ("civs", civ.slot, "tribe"), message)


def verify_cities(save: SaveData) -> Iterator[Finding]:
    """Find cities with a field out of range, and cities that share a tile."""
    cities = Root(save).child("cities")
    first_on_tile: dict[tuple[int, int], str] = {}
    for city in save.cities:
        yield from _verify_fields(cities.child(city.slot), city.title, _CITY)
        if city.position in first_on_tile:
            message = f"{city.title} and {first_on_tile[city.position]} are both at {city.position}"
            yield Finding("city-position", ("cities", city.slot), message)
        first_on_tile.setdefault(city.position, city.title)


def verify_units(save: SaveData) -> Iterator[Finding]:
    """Find units with a field out of range."""
    root = Root(save)
    for civ in save.civs:
        units = root.at("civs", civ.slot, "units")
        for unit in civ.units:
            record = units.child(unit.slot)
            subject = f"the {civ.possessive} {unit.title}"
            yield from _verify_fields(record, subject, _UNIT)
            if unit.goto_x != tables.NO_ORDER:
                yield from _verify_fields(record, subject, _ORDERS)


def verify_history(save: SaveData) -> Iterator[Finding]:
    """Find log entries with a field out of range, and a log that has the wrong length."""
    readable = 0
    log = Root(save).history
    for index, entry in enumerate(log.entries):
        fields = [name for name in ENTRIES[entry.kind].members if name != "head"]
        codes = dict.fromkeys(fields, "history-range")
        yield from _verify_fields(log.child(index), f"log entry {index}", codes)
        readable = entry.end
    length = save.game.history_length
    if readable != length:
        message = f"The event log should have {length} bytes, but its entries end after {readable}"
        yield Finding("history-broken", ("game", "history_length"), message)
