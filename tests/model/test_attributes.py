"""The typed views, used as a Python programmer would."""

import pickle

import pytest

import civtools
from civtools import CivError
from civtools.model.ids import Building, Government, Terrain
from civtools.model.paths.tree import Root
from tests.support import DEMO


def test_named_flags_are_a_set(demo):
    options = demo.game.options
    assert list(options) == []
    assert len(options) == 0
    assert not options
    options.add("autosave")
    demo.game.options |= {"End of turn"}
    assert list(options) == ["autosave", "end_of_turn"]
    assert len(options) == 2
    assert options
    assert list(options) == civtools.get(demo, "game.options")
    assert options == {"autosave", "end_of_turn"}
    assert options != {"autosave"}
    with pytest.raises(CivError, match="did you mean autosave"):
        options.add("autosafe")


def test_flags_with_ids_are_a_set(demo):
    buildings = demo.cities["Giza"].buildings
    assert not buildings
    demo.cities["Giza"].buildings = ["Temple", Building.GRANARY]
    assert list(buildings) == [Building.GRANARY, Building.TEMPLE]
    assert buildings == {"Granary", 4}
    assert repr(buildings) == "{'Granary', 'Temple'}"
    assert demo.cities["Athens"].buildings & {"Palace"} == {"Palace"}


def test_assigning_flags_keeps_the_bits_that_are_not_flags(demo):
    athens = demo.cities["Athens"]
    athens.workers.bits |= 2 << 26
    athens.workers = [20]
    assert athens.workers.bits == 2 << 26 | 1 << 20


def test_views_of_one_place_are_equal(demo):
    greeks = demo.civs["Greeks"]
    assert demo.cities["Athens"] in greeks.cities
    assert demo.cities["Rome"] not in greeks.cities
    assert greeks.units[0] in demo.units
    assert greeks.units[0] != demo.human.units[0]
    assert demo.cities["Rome"].tile == demo.tiles[18, 20] == demo.tiles["18,20"]
    assert demo.unit_types["Legion"] == demo.unit_types[3] != demo.unit_types[4]
    assert greeks.diplomacy[1] == greeks.diplomacy["Romans"] != greeks.diplomacy[2]
    assert len({*demo.cities, *demo.cities, *demo.civs}) == len(demo.cities) + 8


def test_views_of_saves_that_differ_are_not_equal(demo):
    twin = demo.copy()
    assert twin == demo
    assert twin.cities["Rome"] == demo.cities["Rome"]
    twin.game.turn += 1
    assert twin != demo
    assert twin.cities["Rome"] != demo.cities["Rome"]


def test_rows_have_a_length_members_and_equality(demo):
    assert [len(row) for row in (demo.wonders, demo.unit_types, demo.tiles)] == [22, 28, 4000]
    assert "Athens" in demo.cities
    assert "Atlantis" not in demo.cities
    assert demo.cities["Ur"].routes == [-1, -1, -1]
    demo.cities["Ur"].routes = ["Rome", demo.cities["Athens"], None]
    assert demo.cities["Ur"].routes == [0, 4, -1]
    assert "Rome" in demo.cities["Ur"].routes
    with pytest.raises(CivError, match="does not fit"):
        demo.cities["Ur"].routes = [1, 2, 999]
    assert demo.cities["Ur"].routes == [0, 4, -1]


@pytest.mark.parametrize(
    ("record", "field", "value"),
    [
        ("civs.1", "government", "Monarchy"),
        ("civs.1", "gold", 9),
        ("civs.3", "active", True),
        ("civs.1", "tribe", "Russians"),
        ("game", "difficulty", "Emperor"),
        ("game", "researching", "The Wheel"),
        ("cities.0", "owner", "Greeks"),
        ("cities.0", "production", "Oracle"),
        ("cities.0", "name", "Roma"),
        ("cities.0", "position", "3,4"),
        ("cities.0", "status", ["coastal", "river"]),
        ("cities.0", "disorder", "yes"),
        ("civs.1.units.0", "type", "Armor"),
        ("civs.1.units.0", "home", "none"),
        ("civs.1.units.0", "work", "road"),
        ("tiles.1,1", "terrain", "Hills"),
    ],
)
def test_an_attribute_accepts_the_same_values_as_its_path(demo, record, field, value):
    text = ",".join(value) if isinstance(value, list) else value
    expected = demo.copy()
    (node,) = Root(expected).select([*record.split("."), field])
    if field == "position":
        expected.cities[0].x, expected.cities[0].y = 3, 4
    else:
        node.write(text if field == "name" else node.parse(text))
    setattr(view_at(demo, record), field, value)
    assert demo == expected != civtools.load(DEMO)


def view_at(save, path):
    view = save
    for step in path.split("."):
        view = view[step] if step[0].isdigit() else getattr(view, step)
    return view


@pytest.mark.parametrize("record", ["civs.1", "cities.0", "civs.1.units.0", "tiles.1,1", "game"])
def test_every_step_of_a_path_is_an_attribute(demo, record):
    (node,) = Root(demo).select(record.split("."))
    steps = {*node.keys(), *node.shortcuts()} - {"wonders", "city_names", "map_damage"}
    assert [step for step in steps if not hasattr(view_at(demo, record), step)] == []


@pytest.mark.parametrize("value", [Building.PALACE, "Palace", 1.5, None, [1], True])
def test_an_attribute_rejects_a_value_of_another_kind(demo, value):
    with pytest.raises(CivError):
        demo.human.government = value
    with pytest.raises(CivError):
        demo.human.treasury = value
    assert demo == civtools.load(DEMO)


def test_ids_of_different_kinds_differ(demo):
    assert Building.PALACE == Terrain.OCEAN.value == Government.DESPOTISM.value == 1
    assert Building.PALACE != Terrain.OCEAN != Government.DESPOTISM
    assert demo.human.government is Government.DESPOTISM
    demo.cities["Rome"].production = Building.TEMPLE
    assert civtools.get(demo, "cities.Rome.production") == "Temple"


@pytest.mark.parametrize(("number", "name"), [(2, "MONARCHY"), (-1, "NONE"), (99, "UNKNOWN")])
def test_an_id_has_a_name_even_where_the_game_has_no_such_id(demo, number, name):
    demo.human.government = number
    government = demo.human.government
    assert government == number
    assert government.name == name
    assert pickle.loads(pickle.dumps(government)) is government


def test_flags_print_as_their_names(demo):
    giza = demo.cities["Giza"]
    assert str(giza.buildings) == "none"
    giza.buildings.update(["Temple", Building.CITY_WALLS])
    assert f"{giza.buildings}" == "Temple, City Walls"


def test_records_print_as_their_names(demo):
    records = (demo.human, demo.cities[0], demo.human.units[0], demo.unit_types[3])
    assert list(map(str, records)) == ["Romans", "Rome", "Phalanx", "Legion"]


def test_the_capital_is_the_city_with_the_palace(demo):
    greeks = demo.civs["Greeks"]
    assert greeks.capital == demo.cities["Athens"]
    greeks.capital.buildings.discard("Palace")
    assert greeks.capital is None


def test_records_link_to_each_other(demo):
    assert demo.cities["Athens"].civ == demo.civs["Greeks"]
    assert [unit.title for unit in demo.tiles[55, 27].units] == ["Legion", "Chariot"]


def test_lookups_accept_names(demo):
    assert demo.cities.get("Athens") == demo.cities.at("24,23")
    assert demo.cities.get("Atlantis") is None
    assert demo.civs.get("Greeks").knows("Pottery")


def test_reversing_skips_free_slots(demo):
    demo.cities[0].status = 0xFF
    assert list(reversed(demo.cities)) == list(demo.cities)[::-1]


@pytest.mark.parametrize("key", [None, True, 1.5, (1.5, 2), (1, 2, 3), [], {}, slice(2), b"1"])
@pytest.mark.parametrize("table", ["civs", "cities", "tiles", "unit_types", "city_names"])
def test_an_index_of_the_wrong_type_is_rejected(demo, table, key):
    with pytest.raises(CivError) as caught:
        getattr(demo, table)[key]
    assert caught.value.code == "bad-argument"


@pytest.mark.parametrize("value", [None, 1.5, b"\1\2\3", {1: 2}, object()])
@pytest.mark.parametrize("field", ["size", "name", "position", "disorder", "buildings", "routes"])
def test_a_value_of_the_wrong_type_is_rejected(demo, field, value):
    with pytest.raises(CivError):
        setattr(demo.cities["Rome"], field, value)
    assert demo == civtools.load(DEMO)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("turn", "save.game.turn"), ("gold", "save.human.gold"), ("wonders", "set its items")],
)
def test_an_assignment_that_would_not_change_the_game_is_rejected(demo, name, advice):
    with pytest.raises(AttributeError, match=advice):
        setattr(demo, name, 1)
