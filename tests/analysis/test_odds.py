"""The odds of a fight, and what the dice can make of a capture."""

import json
from collections import Counter

import pytest

import civtools
from civtools import CivError, odds, outcomes, patch, replay
from civtools.analysis.replay.outcomes import describe_outcome
from tests.support import DEMO, WORLDS, arena, each_real_save, put_unit, run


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
    told = odds(patch(save, edits.split(), raw=True).after, "C0").to_json()
    assert (told["attack"], told["defense"]) == (attack, defense)


def test_packed_defenders_fight_and_a_tired_unit_is_weaker(demo):
    demo.cities["Rome"].garrison[0] = "veteran Musketeers"
    whole, tired = (odds(demo, "Rome", "Greeks", thirds=thirds) for thirds in (3, 1))
    assert (whole.defender.name, whole.chance > tired.chance) == ("Musketeers", True)


def test_where_there_is_no_fight():
    assert odds(arena(), "C0").chance == 1
    for target, cause in (("Rome", "another attacker"), ("40,40", "no unit and no city")):
        with pytest.raises(CivError, match=cause):
            odds(arena(), target)


def test_replay_and_forecast_give_the_odds(demo):
    chance = odds(demo, "Athens").chance
    assert replay(demo, "Athens").main.staged.odds[0].chance == chance
    assert civtools.forecast(demo, "Athens")[0].odds[0].chance == chance


def last_city():
    save = arena(places=[(10, 10)])
    for tile in save.tiles:
        tile.claim = 12
    return save


@pytest.mark.parametrize(("save", "city"), [(DEMO, "Athens"), (DEMO, "Giza"), (last_city(), "C0")])
def test_each_outcome_has_its_seed_and_its_share(save, city):
    found = outcomes(save, city).outcomes
    assert sum(each.chance for each in found) == pytest.approx(1)
    for each in found:
        assert describe_outcome(replay(save, city, seed=each.seed).main) == each.text
    seeds = range(1, 2**32, 2**32 // 32 + 12345)
    seen = Counter(describe_outcome(replay(save, city, seed=seed).main) for seed in seeds)
    assert {each.text: pytest.approx(each.chance, abs=0.25) for each in found} == {
        text: count / len(seeds) for text, count in seen.items()
    }


def test_the_tribe_can_be_picked():
    assert {
        replay(DEMO, "Athens", tribe=name).after.civs[3].name for name in ("French", "germans")
    } == {
        "French",
        "Germans",
    }
    for city, cause in (("Athens", "only be the Germans or French"), ("Giza", "no rebels")):
        with pytest.raises(CivError, match=cause):
            replay(DEMO, city, tribe="Zulus")
    listed = json.loads(run("replay", DEMO, "Athens", "--outcomes", "--json").stdout)["outcomes"]
    assert [each["chance"] for each in listed] == [0.25] * 4


def assert_edits_make_a_split(path):
    save = civtools.load(path)
    capitals = civtools.forecast(save) if save.has_map else []
    for capital in (each for each in capitals if each.edits):
        edited = patch(save, capital.edits).after
        assert civtools.forecast(edited, capital.city.slot)[0].now.splits, capital.edits
    for each in capitals and capitals.standings:
        assert sum(each[5:9]) == each.score


@each_real_save
def test_the_edits_of_a_forecast_make_a_real_game_split(path):
    assert_edits_make_a_split(path)


@pytest.mark.parametrize("path", [DEMO, *WORLDS[:4]], ids=lambda path: path.stem)
def test_the_edits_of_a_forecast_make_a_split(path):
    assert_edits_make_a_split(path)
