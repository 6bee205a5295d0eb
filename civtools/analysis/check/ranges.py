"""Indexes and positions that lead nowhere."""

from collections.abc import Iterable, Iterator

from civformats.declare import Number
from civformats.history import ENTRIES, HEAD
from civtools.analysis.check.finding import Finding
from civtools.common.wording import listed
from civtools.model import tables
from civtools.model.save import Save
from civtools.paths.nodes import Node, NumberNode, PackedNode, RecordNode, TableNode
from civtools.paths.tree import Root
from civtools.rules.spawn import possible_tribes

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


def _is_sound_table(node: Node) -> bool:
    """Judge a table of plain numbers without making a node for each."""
    item = node.field.item if isinstance(node, TableNode) else None
    if not isinstance(item, Number) or item.parts:
        return False
    data = node.raw()
    numbers = {item.read(data, offset) for offset in range(0, len(data), item.size)}
    return all(map(node.names[item.meaning].allows, numbers))


def out_of_range(node: Node) -> Iterator[NumberNode]:
    """Find the numbers under a node that their declared meaning does not allow."""
    if isinstance(node, NumberNode) and not isinstance(node, PackedNode):
        if not node.vocabulary.allows(node.number):
            yield node
    elif not _is_sound_table(node):
        for child in node.children():
            yield from out_of_range(child)


class _Sieve:
    """Finds what is out of range in records. Bytes that a field has passed with pass again."""

    def __init__(self, save: Save) -> None:
        self._sve, self._passed = bytes(save.sve), set[tuple[int, bytes]]()

    def sift(self, record: Node, fields: Iterable[str] = ()) -> list[tuple[str, NumberNode]]:
        assert isinstance(record, RecordNode)
        found, base = [], record.base
        for name in fields or record.members:
            offset, field, _ = record.members[name]
            key = id(field), self._sve[base + offset : base + offset + field.size]
            if key not in self._passed:
                wild = [(name, node) for node in out_of_range(record.child(name))]
                found += wild
                self._passed.update(() if wild else [key])
        return found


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
    for wonder, name in tables.WONDERS.items():
        for node in out_of_range(root.at("wonders", wonder)):
            message = f"{name} stands in city slot {node.number}, which is no city"
            yield Finding("wonder-site", node.address, message)


def verify_unit_types(save: Save) -> Iterator[Finding]:
    sieve = _Sieve(save)
    for row in Root(save).child("unit_types").children():
        title = save.unit_types.title_of(int(row.key))
        if not _is_a_name(row.child("name").raw()):
            title = f"Unit type {row.key}"
            yield Finding("unit-type-range", (*row.address, "name"), f"{title} has a garbled name")
        for _, node in sieve.sift(row):
            yield _finding("unit-type-range", title, node)


def _is_a_name(field: bytes) -> bool:
    name, ending, _ = field.partition(b"\0")
    return bool(name and ending) and min(name) >= ord(" ")


def verify_civs(save: Save) -> Iterator[Finding]:
    root = Root(save)
    for civ in save.civs:
        # The game never reads these of a slot that is not in play.
        if civ.in_play and not civ.is_barbarian:
            yield from _fields(root.at("civs", civ.slot), civ.title, _CIV)
        tribes = possible_tribes(civ)
        if civ.tribe not in tribes:
            message = f"Slot {civ.slot} has tribe {civ.tribe}, not {listed(tribes, 'or')}"
            yield Finding("civ-tribe", ("civs", civ.slot, "tribe"), message)


def verify_cities(save: Save) -> Iterator[Finding]:
    cities, sieve = Root(save).child("cities"), _Sieve(save)
    first_on_tile: dict[tuple[int, int], str] = {}
    for city in save.cities:
        for field, node in sieve.sift(cities.child(city.slot), _CITY):
            yield _finding(_CITY[field], city.title, node)
        if city.position in first_on_tile:
            message = f"{city.title} shares {city.position} with {first_on_tile[city.position]}"
            yield Finding("city-position", ("cities", city.slot), message)
        first_on_tile.setdefault(city.position, city.title)


def verify_units(save: Save) -> Iterator[Finding]:
    root, sieve = Root(save), _Sieve(save)
    for civ in save.civs:
        units = root.at("civs", civ.slot, "units")
        for unit in civ.units:
            codes = _UNIT if unit.goto_x == tables.NO_ORDER else _UNIT | _ORDERS
            for field, node in sieve.sift(units.child(unit.slot), codes):
                yield _finding(codes[field], f"{civ.possessive} {unit.title}", node)


def verify_history(save: Save) -> Iterator[Finding]:
    log, sieve, entries = Root(save).child("history"), _Sieve(save), save.history
    # Every head that can be read is in range, so entries alike in all else are looked at once.
    passed: set[tuple[int, bytes]] = set()
    for index, entry in enumerate(entries):
        if (key := (entry.kind, entry.data[HEAD.size :])) not in passed:
            wild = sieve.sift(log.child(index), list(ENTRIES[entry.kind].members)[1:])
            yield from (_finding("history-range", f"History entry {index}", n) for _, n in wild)
            passed.update(() if wild else [key])
    parsed, length = entries[-1].end if entries else 0, save.game.history_length
    if parsed != length:
        message = f"The history should have {length} bytes, but can be read for {parsed}"
        yield Finding("history-broken", ("game", "history_length"), message)
