"""Code that compares two saves distinguishes a city or a civ from the next one in its slot."""

import re
import shutil

import pytest

import civtools
from civtools import patch, replay
from civtools.analysis.identity import Identity
from civtools.maps.viewer.world import world_of
from civtools.model import tables
from tests.support import REAL_SAVES, SHARED, needs_shared, real


@pytest.fixture
def romans():
    """Babylon is razed between these two, and the Zulus found Zimbabwe in the slots of both."""
    return real("romans/CIVIL6.SVE"), real("romans/CIVIL7.SVE")


@pytest.mark.parametrize(
    "edits",
    ["Ur.position=46,17", "Ur.name=Eridu", "Ur.owner=Romans", "civs.2.tribe=Zulus", "game.turn+=9"],
)
def test_an_edited_thing_is_the_same_thing(demo, edits):
    identity = Identity(demo, patch(demo, [edits]).after)
    assert identity.is_same_city(demo.cities["Ur"].slot)
    assert identity.renewed_civs == set()


def test_a_city_founded_in_the_slot_and_on_the_tile_of_another_is_not_the_same(demo):
    ur = demo.cities["Ur"]
    after = civtools.found_city(civtools.remove_city(demo, "Ur").after, 2, ur.position).after
    assert after.cities.at(ur.position).slot == ur.slot
    assert not Identity(demo, after).is_same_city(ur.slot)
    assert not Identity(after, demo).is_same_city(ur.slot)


@pytest.mark.parametrize("tribe", ["Germans", "French"])
def test_rebels_are_a_new_civ_even_under_the_name_of_the_one_that_they_replace(demo, tribe):
    before = civtools.add_civ(demo, "Germans", "20,16").after
    identity = Identity(before, replay(before, "Athens", tribe=tribe).after)
    assert identity.renewed_civs == {3}
    assert not identity.is_same_unit(3, 0)


@needs_shared
def test_a_change_highlights_only_its_own_city(romans):
    places = {change.text: list(change.places) for change in civtools.diff(*romans).changes}
    assert places["Zimbabwe (Zulus) was founded at 49,24"] == [(49, 24)]
    assert places["Babylon (Babylonians) is gone"] == [(53, 11)]
    assert places["Babylonians are out of the game (slot 2)"] == [(53, 11)]
    assert (53, 11) not in places["Zulus entered the game (slot 2)"]


@needs_shared
def test_a_ruin_keeps_its_owner_and_a_successor_opens_nothing(romans):
    old, new = romans
    world = world_of(new, old, open_game=old)
    ruins = {ruin["name"]: ruin["lastOwner"]["name"] for ruin in world["ruins"]}
    assert ruins == {"Babylon": "Babylonians", "London": "English"}
    opens = {each["name"]: each["opens"] for each in (*world["cities"], *world["civs"])}
    assert [opens[name] for name in ("Zimbabwe", "Zulus", "Rome", "Romans")] == [0, 0, 1, 1]


@needs_shared
def test_a_chart_has_a_line_for_each_civ(tmp_path):
    shutil.copytree(SHARED / "saves" / "romans", tmp_path / "game")
    page = civtools.timeline_to_html(civtools.timeline(tmp_path / "game", "civs.2.gold"))
    lines = re.findall(r'points="([^"]*)"[^>]*><title>(.*?)</title>', page)
    lengths = [(name, len(points.split())) for points, name in lines]
    assert {("Babylonians", 3), ("Zulus", 2), ("Civ 2: gold", 3), ("Civ 2: gold", 2)} <= {*lengths}


def test_a_tribe_has_one_letter_in_every_save(demo):
    assert len({*tables.TRIBE_LETTERS.values(), tables.BARBARIAN_LETTER}) == len(tables.TRIBES) + 1
    for save in (demo, *map(civtools.load, REAL_SAVES)):
        world = world_of(save)
        for civ in (civ for civ in save.civs.nations if civ.active):
            letter = tables.TRIBE_LETTERS[civ.tribe]
            assert world["civs"][civ.slot]["letter"] == letter.upper()
            assert not save.has_map or civtools.map(save).letters[civ.slot] == letter
    assert civtools.timeline([demo.path]).frames[-2].letters[6] == "g"
