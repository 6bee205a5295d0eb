"""The top levels of the path tree: game, civs, cities, tiles, history and so on."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from civformats.history import ENTRIES, Entry
from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CIV_SLOTS
from civtools.common.errors import MISSING, UnknownNameError, error_context
from civtools.common.name_match import normalize_name
from civtools.common.path_syntax import split_path
from civtools.model.geometry import Position, all_positions, rectangle
from civtools.model.lookup import place_of
from civtools.model.members import TOP_LEVEL_TABLES, civ_members, explored_field, game_members
from civtools.model.names import Names
from civtools.model.paths.groups import LAND_WORDS, is_plural, land_of
from civtools.model.paths.mistakes import better_path_error
from civtools.model.paths.nodes import (
    Computed,
    Key,
    Node,
    NumberNode,
    RecordNode,
    Span,
    StructNode,
    TableNode,
    node_for,
)
from civtools.model.paths.synonyms import fields_meant_by
from civtools.model.save import SaveData

# Players' words for a civ's fields. At the start of a path, they refer to the player's civ.
_EVERYDAY_WORDS = {
    "gold": "treasury",
    "money": "treasury",
    "treasury": "treasury",
    "tax": "tax_rate",
    "taxes": "tax_rate",
    "science": "science_rate",
    "luxury": "luxury_rate",
    "luxuries": "luxury_rate",
    "advances": "advances",
    "tech": "advances",
    "techs": "advances",
    "technologies": "advances",
    "bulbs": "bulbs",
    "government": "government",
}


def file_facts(save: SaveData) -> dict[str, str | bool]:
    """Return the properties of the files that are not stored in any field."""
    damaged = save.damaged_map
    # With the checksum, two damaged MAPs compare as different whenever their bytes differ.
    damage = f"{damaged.cause} (CRC {zlib.crc32(damaged.data):08x})" if damaged else "none"
    return {"edition": save.edition.name, "has_map": save.has_map, "map_damage": damage}


class GameNode(RecordNode):
    def shortcuts(self) -> Mapping[str, Node]:
        tables = {name: self.parent.child(name) for name in ("wonders", "city_names")}
        facts = {name: Computed(self, name, fact) for name, fact in file_facts(self.save).items()}
        return {**facts, **tables}


class OwnCities(Node):
    """A civ's cities. Each is the same node as in `cities`, so its path starts there."""

    index_type = "city"

    def keys(self) -> Sequence[Key]:
        return [city.slot for city in self.save.civs[self.parent.key].cities]

    def child(self, key: Key) -> Node:
        return self.lineage[0].parent.child("cities").child(key)

    def find(self, word: str) -> Node:
        slot = self.names["city"].find(word)
        if slot not in self.keys():
            raise UnknownNameError(
                f"the {self.save.civs[self.parent.key].title} have no city {word!r}",
                subcode=MISSING,
            )
        return self.child(slot)

    def everything(self, free_slots: bool) -> list[Node]:
        return list(self.children())


class CivNode(RecordNode):
    def find(self, word: str) -> Node:
        return super().find(_EVERYDAY_WORDS.get(normalize_name(word), word))

    def find_all(self, word: str) -> list[Node]:
        """Return a field, or the land tiles of the civ's cities."""
        if normalize_name(word) in LAND_WORDS:
            return self.tiles_at(land_of(self.save.civs[self.key].cities))
        return super().find_all(word)

    def shortcuts(self) -> Mapping[str, Node]:
        civ = self.save.civs[self.key]
        return {
            "active": self.parent.parent.child("game").child("active_mask").child(self.key),
            "gold": self.child("treasury"),
            "cities": OwnCities(self, "cities"),
            **{name: Computed(self, name, getattr(civ, name)) for name in ("color", "luxury_rate")},
        }


class CivsNode(Node):
    index_type = "civ"

    def keys(self) -> Sequence[Key]:
        return range(CIV_SLOTS)

    def child(self, key: Key) -> Node:
        return CivNode(self, key, civ_members(self.save.edition, int(key)))


class TileNode(RecordNode):
    def __init__(self, parent: Node, position: Position) -> None:
        super().__init__(parent, str(position), LAYERS, position.y * PICTURE_WIDTH + position.x)
        self.position = position

    def keys(self) -> Sequence[Key]:
        return [*LAYERS, "explored"]

    def child(self, key: Key) -> Node:
        if key == "explored":
            return node_for(self, key, *explored_field(self.save.edition, *self.position))
        offset, field, _ = LAYERS[str(key)]
        return node_for(self, key, field, self.base + offset, in_map=True)

    def shortcuts(self) -> Mapping[str, Node]:
        tile = self.save.tiles[self.position]
        computed = {name: Computed(self, name, getattr(tile, name)) for name in ("special", "hut")}
        return {**super().shortcuts(), **computed}


@cache
def _tile_keys() -> list[str]:
    return [str(position) for position in all_positions()]


class TilesNode(Node):
    def keys(self) -> Sequence[Key]:
        return _tile_keys()

    def child(self, key: Key) -> Node:
        return TileNode(self, Position.parse(str(key)))

    def find(self, word: str) -> Node:
        return TileNode(self, place_of(self.save, word, self.names))

    def find_all(self, word: str) -> list[Node]:
        first, colon, last = word.partition(":")
        if not colon:
            return [self.find(word)]
        places = rectangle(*(place_of(self.save, each, self.names) for each in (first, last)))
        return [TileNode(self, place) for place in places]


class CityNamesNode(TableNode):
    """The list of city names. An entry is found by its number or by its text."""

    def find(self, word: str) -> Node:
        return super().find(str(self.names["city_name"].find(word)))


class HistoryNode(Node):
    """The decoded entries of `game.history`."""

    @cached_property
    def entries(self) -> list[Entry]:
        return self.save.history

    def keys(self) -> Sequence[Key]:
        return range(len(self.entries))

    def child(self, key: Key) -> Node:
        entry = self.entries[int(key)]
        start = self.save.edition.layout.members["history"].offset
        return StructNode(self, key, ENTRIES[entry.kind], start + entry.offset)

    def spans(self) -> Iterator[Span]:
        for name in ("history_length", "history"):
            yield from self.parent.child("game").child(name).spans()

    def value(self) -> Any:
        return [entry.value() for entry in self.children()]


class Root(Node):
    """The root of the tree. It caches the save's names, so create a new one after they change."""

    def __init__(self, save: SaveData, names: Names | None = None) -> None:
        self.names = names or Names(save)
        self.save = save
        super().__init__(self, "")

    def keys(self) -> Sequence[Key]:
        return ("game", "civs", *TOP_LEVEL_TABLES, "history", "tiles")

    def child(self, key: Key) -> Node:
        if key == "game":
            return GameNode(self, key, game_members(self.save.edition))
        if key in TOP_LEVEL_TABLES:
            offset, field, _ = self.save.edition.layout.members[str(key)]
            return (CityNamesNode if key == "city_names" else TableNode)(self, key, field, offset)
        if key == "history":
            return self.history
        return {"civs": CivsNode, "tiles": TilesNode}[str(key)](self, key)

    @cached_property
    def history(self) -> HistoryNode:
        return HistoryNode(self, "history")

    def find(self, word: str) -> Node:
        """Return a section of the save. A path may start with a civ or city, as in `human.gold`."""
        if normalize_name(word) in map(normalize_name, map(str, self.keys())):
            return super().find(word)
        tables = [
            table
            for table in ("civs", "cities")
            if self.names[self.child(table).index_type].knows(word)
        ]
        if tables[1:]:
            raise UnknownNameError(
                f"{word!r} is both a civ and a city", hint=f"use civs.{word} or cities.{word}"
            )
        if tables:
            return self.child(tables[0]).find(word)
        if normalize_name(word) in _EVERYDAY_WORDS:
            return self.child("civs").find("human").find(word)
        if path := self._path_meant_by(word):
            raise UnknownNameError(f"there is no field {word!r}", hint=f"did you mean {path}?")
        return super().find(word)

    def select(self, steps: Sequence[str], free_slots: bool = False) -> list[Node]:
        """Return the nodes that a path matches. Explain a rule that a save does not hold."""
        try:
            return super().select(steps, free_slots)
        except UnknownNameError as error:
            raise better_path_error(self.names, steps) or error from None

    def _path_meant_by(self, word: str) -> str | None:
        """Return the path of the game's or the player's field that a bare word probably means."""
        edition = self.save.edition
        owners = {"game": game_members(edition), "human": civ_members(edition, 0)}
        for wanted in (word, *fields_meant_by(word)):
            for owner, fields in owners.items():
                for name in fields:
                    if normalize_name(name) == normalize_name(wanted):
                        return f"{owner}.{name}"
        return None

    def at(self, *address: Key) -> Node:
        """Return the node at an address."""
        node: Node = self
        for key in address:
            node = node.child(key)
        return node


def value_at(save: SaveData, path: str, *, raw: bool = False) -> Any:
    """Return the value at a path, or a dict of paths and values if it matches many nodes."""
    steps = split_path(path)
    with error_context(path=path):
        values = {
            node.path: node.number if raw and isinstance(node, NumberNode) else node.value()
            for node in Root(save).select(steps)
        }
    return values if is_plural(steps) else values.popitem()[1]
