"""The edits that a person would type to turn one save into another.

The order matters: for example, a city needs its land and its owner, and a ship needs its port. An
edit that is refused is tried again in the next pass.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import islice

from civformats.layers import LAYERS
from civtools.analysis.diff.selection import Selection
from civtools.editing.patch import readable_units
from civtools.editing.patch.draft import Draft, FieldPair
from civtools.editing.tiles import IMPROVEMENTS
from civtools.model import tables
from civtools.model.geometry import Position, all_positions, rectangle
from civtools.model.paths.nodes import Key, Node
from civtools.model.save import Civ
from civtools.save import Save

_MOST_PASSES = 4
_GAME_FIELDS = ("turn", "year", "difficulty", "options", "map_seed")
_CIV_FIELDS = (
    "government",
    "treasury",
    "bulbs",
    "tax_rate",
    "science_rate",
    "start_x",
    "advances",
    "diplomacy",
)
_CITY_FIELDS = ("size", "buildings", "production", "food", "shields", "routes", "garrison")
_INTERNAL_CITY_FIELDS = ("status", "workers", "specialists", "seen_size", "trade")
_CIV_NAME_FIELDS = ("tribe", "leader", "adjective", "name")
# Other edits take care of these.
_DERIVED_FIELDS = ("units", "history", "history_length", "human_mask", "active_mask", "version")
# Playing changes hundreds of counters, which mean nothing in another game. Editing changes a few.
_MOST_INTERNAL_EDITS = 10
_MOST_INTERNAL_EDITS_IN_ONE_TURN = 300
# If it takes more rectangles than this to give all tiles one value, `tiles.*` is used.
_FEW_RECTANGLES = 8


def readable_edits(old: Save, new: Save, selection: Selection) -> Draft:
    """Return a draft with the edits that turn a save into another, as far as edits can."""
    draft = Draft(old, new, selection)
    for _ in range(_MOST_PASSES):
        count = len(draft.made)
        draft.refused.clear()
        for draft.title, step in _STEPS:
            step(draft)
        if len(draft.made) == count:
            break
    draft.title = "Internal fields"
    _copy_internal_fields(draft)
    draft.title = "Names"
    _copy_names(draft)
    return draft


def _fields_at(draft: Draft, address: Sequence[Key], keys: Sequence[Key]) -> Iterator[FieldPair]:
    return draft.differing(draft.node(*address), draft.target_root.at(*address), keys)


def _other_keys(node: Node, *known: Sequence[str]) -> list[Key]:
    keys = node.keys()
    return [key for key in keys if not any(key in each for each in known)]


def _living_civs(draft: Draft) -> list[int]:
    """Return the slots that are in the game in both saves, with the barbarians."""
    pairs = zip(draft.save.civs, draft.target.civs, strict=True)
    return [was.slot for was, now in pairs if (was.active and now.active) or was.is_barbarian]


def _copy_game(draft: Draft) -> None:
    draft.copy_fields(_fields_at(draft, ["game"], _GAME_FIELDS))


def _copy_unit_types(draft: Draft) -> None:
    for unit_type in draft.target_root.child("unit_types").children():
        draft.copy_fields(_fields_at(draft, unit_type.address, _other_keys(unit_type, ["name"])))


def _add_civs(draft: Draft) -> None:
    for civ in draft.target.civs.nations:
        is_new = civ.active and not draft.save.civs[civ.slot].active and civ.tribe in tables.TRIBES
        if is_new and draft.selection.covers(("game", "active_mask", civ.slot)):
            draft.add("civs.new", f"{tables.TRIBES[civ.tribe].name}@{_free_land(draft.save, civ)}")
    draft.copy_fields(_fields_at(draft, ["game"], ["human"]))


def _free_land(save: Save, civ: Civ) -> Position:
    """Return a tile for a new civ's first Settlers, near its cities or units in the target."""
    places = [each.position for each in (*civ.cities, *civ.units) if each.position.on_map]
    start = places[0] if places else Position(0, 0)
    occupied = {each.position for each in (*save.cities, *save.units)}
    tiles = save.tiles if save.has_map else ()
    free = (each.position for each in tiles if not each.is_ocean and each.position not in occupied)
    return min(free, key=start.distance, default=start)


def _copy_civs(draft: Draft) -> None:
    living = _living_civs(draft)
    for slot in living:
        fields = _fields_at(draft, ["civs", slot], _CIV_FIELDS)
        draft.copy_fields(each for each in fields if not _is_toward_absent_civ(each, living))
    draft.copy_fields(_fields_at(draft, ["game"], ["researching"]))


def _is_toward_absent_civ(field: FieldPair, living: Sequence[int]) -> bool:
    _, _, name, *rest = field.target.address
    return name == "diplomacy" and rest[0] not in living


def _remove_civs(draft: Draft) -> None:
    for civ in draft.save.civs.nations:
        is_gone = civ.active and not draft.target.civs[civ.slot].active
        if is_gone and draft.selection.covers(("game", "active_mask", civ.slot)):
            draft.add(f"{draft.node('civs', civ.slot).path}.active", "false")


def _pair_cities(draft: Draft) -> None:
    """Pair the cities of the two saves: by slot and name, and then by tile."""
    pairs = {}
    for city in draft.target.cities:
        same = draft.save.cities.get(city.slot)
        if (
            same
            and same.name_id == city.name_id
            and (draft.is_same_turn or same.position == city.position)
        ):
            pairs[city.slot] = same.slot
    for city in draft.target.cities:
        same = draft.save.cities.at(city.position)
        if same and city.slot not in pairs and same.slot not in pairs.values():
            pairs[city.slot] = same.slot
    draft.city_slots = pairs


def _city_nodes(draft: Draft) -> Iterator[tuple[Node, Node]]:
    for target, edited in draft.city_slots.items():
        yield draft.node("cities", edited), draft.target_root.at("cities", target)


def _add_and_remove_cities(draft: Draft) -> None:
    _pair_cities(draft)
    for city in list(draft.save.cities):
        if city.slot not in draft.city_slots.values() and draft.selection.covers(
            ("cities", city.slot)
        ):
            draft.add(draft.node("cities", city.slot).path, "none")
    for edited, target in _city_nodes(draft):
        place = target.find("position").value()
        if place != edited.find("position").value() and draft.selection.covers(
            (*target.address, "x")
        ):
            draft.add(f"{edited.path}.position", place)
        draft.copy_fields(draft.differing(edited, target, ["owner"]))
    for city in draft.target.cities:
        is_new = city.slot not in draft.city_slots and draft.save.civs.get(city.owner)
        if is_new and draft.selection.covers(("cities", city.slot)):
            draft.add(
                f"{draft.node('civs', city.owner).path}.cities.new", f"{city.name}@{city.position}"
            )
    _pair_cities(draft)


def _copy_cities(draft: Draft) -> None:
    # Setting a wonder stops the cities that are building it, so this comes before production.
    draft.copy_fields(_fields_at(draft, [], ["wonders"]))
    for edited, target in _city_nodes(draft):
        draft.copy_fields(draft.differing(edited, target, _CITY_FIELDS))


def _copy_terrain(draft: Draft) -> None:
    if draft.save.has_map and draft.target.has_map:
        names = draft.target_root.names["terrain"]
        _copy_layer(draft, "terrain", ("terrain",), 0xFF, names.word)
        draft.session.survey()


def _copy_tiles(draft: Draft) -> None:
    if draft.save.has_map and draft.target.has_map:
        for layer in ("works", "works2"):
            for name, part in LAYERS[layer].field.parts.items():
                if name in IMPROVEMENTS:
                    _copy_layer(draft, name, (layer, name), part.mask, _flag_text)
    for slot in _living_civs(draft):
        if slot == tables.BARBARIANS:
            _copy_huts(draft)
        else:
            field = f"explored.{draft.node('civs', slot).label}"
            _copy_layer(draft, field, ("explored", slot), 1 << slot, _flag_text)


def _copy_huts(draft: Draft) -> None:
    if not (draft.save.has_map and draft.target.has_map):
        return
    for place in _differing_tiles(draft, ("explored", tables.BARBARIANS), 1 << tables.BARBARIANS):
        tile = draft.target.tiles[place]
        if tile.hut != draft.save.tiles[place].hut:
            draft.add(f"tiles.{place}.hut", _flag_text(tile.hut))


def _flag_text(bits: int) -> str:
    return "true" if bits else "false"


def _differing_tiles(draft: Draft, keys: Sequence[Key], mask: int) -> dict[Position, int]:
    """Return the target's bits of a layer, for the selected tiles on which they differ."""
    old, new = (save.tiles.layer(str(keys[0])) for save in (draft.save, draft.target))
    if old == new:
        return {}
    return {
        place: now & mask
        for place, was, now in zip(all_positions(), old, new, strict=True)
        if (was ^ now) & mask and draft.selection.covers(("tiles", str(place), *keys))
    }


def _copy_layer(
    draft: Draft, field: str, keys: Sequence[Key], mask: int, to_text: Callable[[int], object]
) -> None:
    """Copy some bits of a layer in rectangles, or tile by tile where a rectangle is refused."""
    places_by_value = defaultdict(set)
    for place, value in _differing_tiles(draft, keys, mask).items():
        places_by_value[value].add(place)
    for value, places in places_by_value.items():
        corners = list(_rectangles(places))
        is_everywhere = len(corners) > _FEW_RECTANGLES and _is_everywhere(draft, keys, mask, value)
        if is_everywhere and draft.add(f"tiles.*.{field}", to_text(value), is_optional=True):
            continue
        for first, last in corners:
            path = f"tiles.{first}:{last}.{field}"
            if first == last or not draft.add(path, to_text(value), is_optional=True):
                for place in rectangle(first, last):
                    draft.add(f"tiles.{place}.{field}", to_text(value))


def _is_everywhere(draft: Draft, keys: Sequence[Key], mask: int, value: int) -> bool:
    """Return whether all of the target's tiles have a value, and all are selected."""
    is_uniform = all(each & mask == value for each in draft.target.tiles.layer(str(keys[0])))
    return is_uniform and all(
        draft.selection.covers(("tiles", str(place), *keys)) for place in all_positions()
    )


def _rectangles(places: Set[Position]) -> Iterator[tuple[Position, Position]]:
    """Divide tiles into rectangles. Yield the northwest and southeast corner of each."""
    left = set(places)
    for first in sorted(places, key=lambda place: place.index_in_layer):
        if first not in left:
            continue
        east, south = first
        while (east + 1, first.y) in left:
            east += 1
        while all((x, south + 1) in left for x in range(first.x, east + 1)):
            south += 1
        last = Position(east, south)
        left.difference_update(rectangle(first, last))
        yield first, last


def _internal_fields(draft: Draft) -> Iterator[FieldPair]:
    for edited, target in _city_nodes(draft):
        yield from draft.differing(edited, target, _INTERNAL_CITY_FIELDS)
    yield from readable_units.internal_fields(draft)
    for slot in _living_civs(draft):
        civ = draft.target_root.at("civs", slot)
        keys = _other_keys(civ, _CIV_FIELDS, _CIV_NAME_FIELDS, _DERIVED_FIELDS)
        yield from _fields_at(draft, civ.address, keys)
    game = draft.target_root.child("game")
    yield from _fields_at(draft, game.address, _other_keys(game, _GAME_FIELDS, _DERIVED_FIELDS))


def _copy_internal_fields(draft: Draft) -> None:
    most = _MOST_INTERNAL_EDITS_IN_ONE_TURN if draft.is_same_turn else _MOST_INTERNAL_EDITS
    fields = list(islice(_internal_fields(draft), most + 1))
    if len(fields) <= most:
        draft.copy_fields(fields, is_optional=True)


def _copy_names(draft: Draft) -> None:
    """Rename things last, so that all other edits use the names of the old save."""
    for edited, target in _city_nodes(draft):
        name = target.find("name")
        if draft.selection.covers(("cities", target.key, "name_id")):
            draft.copy_fields([FieldPair(edited.find("name"), name, f"{edited.path}.name")])
    in_use = {city.name_id for save in (draft.save, draft.target) for city in save.cities}
    for field in _fields_at(draft, [], ["city_names"]):
        if (index := int(field.target.key)) not in in_use:
            label = draft.node().names["city_name"].label(index)
            draft.copy_fields([field._replace(path=f"city_names.{label}")])
    for unit_type in draft.target_root.child("unit_types").children():
        draft.copy_fields(_fields_at(draft, unit_type.address, ["name"]))
    for slot in _living_civs(draft):
        draft.copy_fields(_fields_at(draft, ["civs", slot], _CIV_NAME_FIELDS))


_STEPS: list[tuple[str, Callable[[Draft], None]]] = [
    ("Game", _copy_game),
    ("Unit types", _copy_unit_types),
    ("Terrain", _copy_terrain),
    ("Civs", _add_civs),
    ("Units", readable_units.move_and_remove_units),
    ("Cities", _add_and_remove_cities),
    ("Cities", _copy_cities),
    ("Units", readable_units.copy_units),
    ("Civs", _remove_civs),
    ("Civs", _copy_civs),
    ("Tiles", _copy_tiles),
]
