import random

import pytest

import civtools
from civformats.editions import ENGLISH
from civformats.sve import CITY, UNIT
from civsamples.demo import make_demo
from civtools.analysis.hex import label_all
from civtools.common.errors import CivError, UnknownNameError
from civtools.model.calendar import start_of_single_years, year_of
from civtools.model.game import Game
from civtools.model.geometry import Position, column_span
from civtools.model.regrouping import civ_members, game_members
from civtools.model.save import City, Civ, Unit
from tests.support import DEMO, changed_offsets, each_real_save


def test_the_sample_is_what_its_script_makes(demo):
    made = make_demo()
    assert made.sve == demo.sve
    assert made.map_bytes() == demo.map_bytes()


@pytest.mark.parametrize(
    ("view", "members"),
    [
        (Game, game_members(ENGLISH)),
        (Civ, civ_members(ENGLISH, 0)),
        (City, CITY.members),
        (Unit, UNIT.members),
    ],
)
def test_the_model_has_every_declared_field(view, members):
    declared = {name for base in view.__mro__ for name in vars(base)}
    assert [name for name in members if name not in declared] == []


def test_an_attribute_sets_its_own_bytes(demo):
    before = bytes(demo.sve)
    demo.civs["Greeks"].treasury = 0x1234
    assert changed_offsets(before, demo.sve) == [0x144, 0x145]
    assert demo.sve[0x144:0x146] == b"\x34\x12"


def test_attributes_refuse_what_does_not_fit(demo):
    with pytest.raises(CivError, match="70000 does not fit"):
        demo.civs[1].treasury = 70000
    with pytest.raises(AttributeError):
        demo.civs[1].treasure = 5
    with pytest.raises(CivError, match="no civ -1"):
        demo.civs[-1]
    with pytest.raises(CivError, match="no city 500"):
        demo.cities["500"]


def test_setting_a_name_keeps_the_bytes_after_its_nul(demo):
    demo.civs[2].name = "Zulus"
    assert demo.sve[0x98:0xA4] == b"Zulus\0nians\0"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("game.turn", 180),
        ("game.difficulty", "Prince"),
        ("game.human", "Romans"),
        ("civs.Greeks.treasury", 480),
        ("CIVS.greek.Treasury", 480),
        ("civs.pink.start_x", 24),
        ("civs.6.gold", 480),
        ("civs.human.government", "Despotism"),
        ("civs.Egyptians.diplomacy.Greeks.vendetta", True),
        ("civs.Greeks.diplomacy.Egyptians.vendetta", False),
        ("civs.Egyptians.diplomacy.Greeks", ["contact", "vendetta"]),
        ("civs.Greeks.advances.code of laws", True),
        ("civs.Greeks.advances.Gunpowder", False),
        ("civs.Romans.units.0.fortified", True),
        ("civs.Romans.units.0.home", "Rome"),
        ("civs.Romans.units[0].position", "18,20"),
        ("civs.French.active", False),
        ("cities.Athens.buildings.City_Walls", True),
        ("cities.athens.name", "Athens"),
        ("tiles.18,20.road", True),
        ("tiles.0,25.terrain", "Ocean"),
        ("unit_types.Mech_Inf.attack", 6),
        ("wonders.Colossus", "Rhodes"),
        ("history.0.kind", "city_founded"),
        ("cities.Ur.routes.*", {f"cities.Ur.routes.{n}": "none" for n in range(3)}),
    ],
)
def test_paths(demo, path, value):
    assert civtools.get(demo, path) == value


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("civs.Greks.treasury", "did you mean Greeks"),
        ("civs.Greeks.tresury", "did you mean treasury"),
        ("civs.8.treasury", "valid range is 0..7"),
        ("turn", "game.turn"),
        ("Rome.population", "did you mean size[?]"),
        ("Rome.resources", "did you mean shields[?]"),
        ("Greeks.cash", "did you mean treasury[?]"),
        ("game.tech", "did you mean researching[?]"),
        ("unit_types.Legion.shields", "did you mean cost[?]"),
        ("Greeks.units.0.experience", "did you mean veteran[?]"),
        ("cash", "did you mean human.treasury[?]"),
        ("date", "did you mean game.year[?]"),
        ("tiles.80,0.road", "x in 0..79"),
        ("game.turn.more", "is a single value"),
        ("game..turn", "empty step"),
    ],
)
def test_a_wrong_path_gets_advice(demo, path, message):
    with pytest.raises(UnknownNameError, match=message):
        civtools.get(demo, path)


def test_an_ambiguous_name_is_never_guessed(demo):
    ur, uruk = demo.cities["Ur"], demo.cities["Uruk"]
    demo.city_names[uruk.name_id] = "U R"
    with pytest.raises(UnknownNameError, match=f"use {ur.slot} or {uruk.slot}"):
        demo.cities["Ur"]
    assert f"cities.{ur.slot}.size" in civtools.get(demo, "cities.*.size")


@pytest.mark.parametrize("seed", [None, 1])
def test_every_byte_has_a_path_that_get_accepts(seed):
    noise = civtools.Save.from_bytes(random.Random(seed).randbytes(37856))
    save = noise if seed else civtools.load(DEMO)
    rows = label_all(save)
    assert b"".join(row.data for row in rows) == save.sve
    for row in random.Random(0).sample([row for row in rows if len(row.data) < 3], 200):
        assert civtools.get(save, row.path) == row.value


@pytest.mark.parametrize(
    ("turn", "year"),
    [
        (0, -4000),
        (199, -20),
        (200, 1),
        (201, 20),
        (251, 1010),
        (301, 1505),
        (351, 1752),
        (401, 1851),
    ],
)
def test_years(turn, year):
    assert year_of(turn) == year


def test_an_early_spaceship_shortens_the_turns():
    assert year_of(370, start_of_single_years(turn=420, year=1830)) == 1780


@each_real_save
def test_the_year_of_a_real_save_matches_its_turn(path):
    game = civtools.load(path).game
    assert year_of(game.turn) == game.year


def test_the_world_wraps():
    assert Position(1, 10).distance((78, 14)) == 5
    assert column_span([Position(78, 0), Position(3, 0)]) == (78, 6)
