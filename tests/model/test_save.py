import pytest

import civtools
from civformats.editions import ENGLISH
from civformats.sve import CITY, UNIT
from civsamples.demo import make_demo
from civtools.common.errors import CivError, UnknownNameError
from civtools.model.game import Game
from civtools.model.members import civ_members, game_members
from civtools.model.save import City, Civ, Unit
from tests.support import changed_offsets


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


def test_an_ambiguous_name_is_never_guessed(demo):
    ur, uruk = demo.cities["Ur"], demo.cities["Uruk"]
    demo.city_names[uruk.name_id] = "U R"
    with pytest.raises(UnknownNameError, match=f"use {ur.slot} or {uruk.slot}"):
        demo.cities["Ur"]
    assert f"cities.{ur.slot}.size" in civtools.get(demo, "cities.*.size")
