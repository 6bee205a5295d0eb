"""Edits that would leave the game unplayable are refused."""

import pytest

import civtools
from civtools import CivError
from tests.editing.test_losses import edit
from tests.support import put_unit


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda save: civtools.seat_human(save, "Barbarians"), "lose as soon as the game loads"),
        ("game.human=3", "lose as soon as the game loads"),
        ("human.units.7.type=none human.cities.*.owner=Greeks", "lose as soon as the game loads"),
        ("game.turn=0", "starts a new game"),
        ("Greeks.units.0.home=Babylon", "cannot support a unit of the Greeks"),
        ("tiles.0,25.pollution=true", "pollution needs land"),
        ("unit_types.Legion.domain=sea", "would strand 3 units"),
        ("unit_types.Legion.domain=air", "would strand 3 units"),
        ("unit_types.Trireme.domain=land", "would strand 1 unit"),
        ("unit_types.Legion.attack=256", "0..255"),
    ],
)
def test_an_unplayable_result_is_refused(demo, change, cause):
    with pytest.raises(CivError, match=cause):
        edit(demo, change)


def test_a_ship_keeps_room_for_its_cargo(demo):
    put_unit(demo.civs["Greeks"], "Legion", 38, 22)
    with pytest.raises(CivError, match="would strand 1 unit"):
        edit(demo, "unit_types.Trireme.capacity=0")


@pytest.mark.parametrize(
    "change",
    [
        "game.human=Barbarians Ur.owner=Barbarians",
        "human.cities.*.owner=Greeks",
        "unit_types.Legion.domain=air unit_types.Legion.fuel=3",
        "unit_types.Armor.domain=sea",
    ],
)
def test_what_leaves_a_playable_game_is_allowed(demo, change):
    assert civtools.check(edit(demo, change).after).damaged == 0


def test_a_civ_that_the_game_will_destroy_is_named(demo):
    assert "no city and no Settlers" in edit(demo, "Chinese.cities.*.owner=Greeks").remarks[-1]
