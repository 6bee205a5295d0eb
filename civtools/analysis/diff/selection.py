"""The part of two saves that `only` and `civ` select."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from civformats.sve import CIV_SLOTS
from civtools.analysis.diff.fields import Address
from civtools.changes.diff import Diff
from civtools.changes.ignored import in_order
from civtools.common.errors import MissingMapError, UnknownNameError, error_context
from civtools.common.path_syntax import split_path
from civtools.model import tables
from civtools.model.geometry import all_positions
from civtools.model.paths.nodes import Key, Node
from civtools.model.paths.tree import Root
from civtools.save import Save


class Selection:
    """Some fields, with everything below them. A path or a name may match in either save.

    Each list is a union. If both are given, a field must match both. If neither is, all fields do.
    """

    def __init__(
        self, old: Save, new: Save, only: Sequence[str] = (), civs: Sequence[str | int] = ()
    ) -> None:
        saves = (old, new)
        filters = (
            {address for path in only for address in _path_addresses(saves, path)},
            {address for civ in civs for address in _civ_addresses(saves, civ)},
        )
        self._filters = [each for each in filters if each]
        self._ancestors = [_ancestors(each) for each in self._filters]

    def covers(self, address: Sequence[Key]) -> bool:
        """Return whether a field or a whole record is selected."""
        return all(_is_below(address, each) for each in self._filters)

    def touches(self, address: Sequence[Key]) -> bool:
        """Return whether a field, or any field of a record, is selected."""
        return all(
            _is_below(address, selected) or tuple(address) in ancestors
            for selected, ancestors in zip(self._filters, self._ancestors, strict=True)
        )

    def narrow(self, diff: Diff) -> Diff:
        """Return a diff with only the selected changes."""
        changes = [change for change in diff.changes if self.touches(change.address)]
        if len(changes) == len(diff.changes):
            return diff
        discounted = in_order([*diff.discounted, "selection"])
        return replace(diff, changes=changes, events=(), hints=(), discounted=discounted)


def _is_below(address: Sequence[Key], selected: set[Address]) -> bool:
    return any(tuple(address[:length]) in selected for length in range(len(address) + 1))


def _ancestors(addresses: Iterable[Address]) -> set[Address]:
    return {address[:length] for address in addresses for length in range(len(address))}


def _nodes_in_either(saves: Sequence[Save], path: str) -> list[Node]:
    nodes: list[Node] = []
    error = UnknownNameError("this path matches nothing")
    for save in saves:
        try:
            nodes += Root(save).select(split_path(path))
        except UnknownNameError as found:
            error = found
    if not nodes:
        raise error
    return nodes


def _path_addresses(saves: Sequence[Save], path: str) -> Iterator[Address]:
    with error_context(path=path):
        addresses = {each for node in _nodes_in_either(saves, path) for each in _stored_at(node)}
        needs_map = any(each[:1] == ("tiles",) and "explored" not in each for each in addresses)
        if needs_map and not all(save.has_map for save in saves):
            raise MissingMapError("tiles can be compared only if both saves have a MAP")
    yield from addresses


def _stored_at(node: Node) -> list[Address]:
    """Return the addresses under which a diff reports changes to a node."""
    save = node.save
    match address := node.address:
        case ("cities", int(slot), *rest) if rest in ([], ["name"]):
            return [address, ("cities", slot, "name_id"), ("city_names", save.cities[slot].name_id)]
        case ("cities",):
            return [address, ("city_names",)]
        case ("civs", int(slot)):
            return [address, ("game", "active_mask", slot)]
        case ("civs",):
            return [address, ("game", "active_mask")]
        case ("civs", _, "cities"):
            return [each for city in node.children() for each in _stored_at(city)]
        case ("civs", slot, "luxury_rate"):
            return [("civs", slot, "tax_rate"), ("civs", slot, "science_rate")]
        case (*record, "position"):
            return [(*record, "x"), (*record, "y")]
        case ("tiles", tile, "hut"):
            return [("tiles", tile, "explored", tables.BARBARIANS), ("game", "map_seed")]
        case ("tiles", tile, "special"):
            return [("tiles", tile, "terrain"), ("game", "map_seed")]
        case ("game", "history") | ("game",):
            return [address, ("history",)]
    return [address]


def _civ_addresses(saves: Sequence[Save], name: str | int) -> Iterator[Address]:
    """Yield a civ's fields and units, its cities and wonders, and what others record about it."""
    for civ in _nodes_in_either(saves, f"civs.{name}"):
        if len(civ.address) != 2:
            raise UnknownNameError(f"there is no civ {str(name)[:80]!r}")
        slot, save = int(civ.key), civ.save
        yield from _stored_at(civ)
        yield from (("civs", other, "diplomacy", slot) for other in range(CIV_SLOTS))
        yield from (("tiles", str(place), "explored", slot) for place in all_positions())
        # A civ that only one save knows by this name still has cities in the other.
        for each in saves:
            cities = Root(each).at("civs", slot).find("cities")
            yield from _stored_at(cities)
            slots, sites = cities.keys(), enumerate(each.read("wonders"))
            yield from (("wonders", wonder) for wonder, city in sites if city in slots)
        if slot == save.game.human:
            yield from (("game", field) for field in ("researching", "future_techs"))
