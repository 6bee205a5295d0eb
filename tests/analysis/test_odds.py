"""The odds of a fight."""

import pytest

import civtools
from civtools import CivError, odds, patch, replay
from tests.support import arena, assert_output, put_unit, run


@pytest.mark.parametrize(
    ("edits", "attack", "defense"),
    [
        ("game.turn=1", 24, 16),
        ("civs.2.units.0.fortified=1 civs.2.units.0.veteran=1 tiles.10,10.terrain=Hills", 24, 72),
        ("civs.2.units.0.fortified=1 tiles.10,10.fortress=1", 24, 32),
        ("C0.buildings.City_Walls=1 tiles.10,10.fortress=1", 24, 48),
        ("C0.buildings.City_Walls=1 human.units.0.type=Artillery", 96, 16),
        ("C0.buildings.City_Walls=1 civs.2.units.0.type=Fighter", 24, 16),
        ("game.difficulty=Chieftain human.units.0.veteran=1", 72, 16),
    ],
)
def test_each_factor(edits, attack, defense):
    save = arena()
    save.game.difficulty = "Prince"
    put_unit(save.civs[2], "Phalanx", 10, 10)
    data = odds(patch(save, edits.split(), raw=True).after, "C0").to_json()
    assert data["attack"] == attack
    assert data["defense"] == defense


def test_packed_defenders_fight_and_a_tired_unit_is_weaker(demo):
    demo.cities["Rome"].garrison[0] = "veteran Musketeers"
    whole, tired = (odds(demo, "Rome", "Greeks", thirds=thirds) for thirds in (3, 1))
    assert whole.defender.name == "Musketeers"
    assert whole.chance > tired.chance


def test_where_there_is_no_fight():
    assert odds(arena(), "C0").chance == 1
    for target, cause in (("Rome", "another attacker"), ("40,40", "no unit and no city")):
        with pytest.raises(CivError, match=cause):
            odds(arena(), target)


def test_replay_and_forecast_give_the_odds(demo):
    chance = odds(demo, "Athens").chance
    assert replay(demo, "Athens").main.staged.odds[0].chance == chance
    assert civtools.forecast(demo, "Athens")[0].odds[0].chance == chance


def test_output(here):
    assert_output(
        "odds",
        "odds DEMO.SVE Athens",
        "odds DEMO.SVE Babylon --thirds 1",
        "odds DEMO.SVE",
        "odds DEMO.SVE Rome",
        "odds DEMO.SVE 40,40",
    )


def test_an_undefended_city_is_reported():
    assert str(odds(arena(), "C0")).startswith("The attack on C0 succeeds: it is undefended")


def test_a_civs_name_means_its_capital(here):
    for options in ([], ["--need", "Catapult"]):
        by_civ, by_city = (run("odds", "DEMO", name, *options) for name in ("Greeks", "Athens"))
        assert by_civ.stdout == by_city.stdout != ""
