"""The data that the viewer draws, and how it marks the differences between two saves."""

import pytest

import civtools
from civtools.maps.viewer.world import world_of


def changed_cities(world):
    return {city["name"]: city["fate"] for city in world["cities"] if city["fate"]}


def test_unchanged_cities_are_not_marked(demo):
    assert changed_cities(world_of(demo.copy(), demo)) == {}


@pytest.mark.parametrize(("change", "mark"), [(-1, "shrunk"), (1, "grown")])
def test_a_change_of_size_is_marked_in_both_saves(demo, change, mark):
    later = demo.copy()
    later.cities["Rome"].size += change
    assert changed_cities(world_of(later, demo)) == {"Rome": mark}
    assert changed_cities(world_of(demo, later, is_earlier=True)) == {"Rome": mark}


def test_a_new_owner_takes_precedence_over_a_new_size(demo):
    later = civtools.replay(demo, "Athens").after
    assert later.cities["Athens"].size < demo.cities["Athens"].size
    assert changed_cities(world_of(later, demo))["Athens"] == "changed hands"


def test_a_destroyed_city_is_lost_before_and_a_ruin_afterwards(demo):
    later = civtools.remove_city(demo, "Giza").after
    assert changed_cities(world_of(demo, later, is_earlier=True)) == {"Giza": "lost"}
    (ruin,) = world_of(later, demo)["ruins"]
    assert ruin["name"] == "Giza"
    assert ruin["lastOwner"]["name"] == "Egyptians"


def test_a_new_city_is_marked_as_founded(demo):
    earlier = civtools.remove_city(demo, "Giza").after
    assert changed_cities(world_of(demo, earlier)) == {"Giza": "founded"}


def test_only_a_moved_unit_is_marked_as_changed(demo):
    later = civtools.patch(demo, ["civs.1.units.6.x=20"]).after
    units = world_of(later, demo)["units"]
    assert [(unit["civ"], unit["slot"]) for unit in units if unit["changed"]] == [(1, 6)]
