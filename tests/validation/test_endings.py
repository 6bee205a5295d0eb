"""What ends a game, or keeps it from ending."""

import pytest

import civtools
from civtools import check, repair
from civtools.model.calendar import turn_of, year_after, year_of
from tests.support import DEMO, arena
from tests.validation.damage import (
    damaged,
)

LAUNCHED = "game.spaceship_flags.launched_2=true game.year=1990"


@pytest.mark.parametrize(
    ("edits", "code", "words"),
    [
        ("game.turn=0", "turn-zero", "starts a new game"),
        ("game.human=0 game.human_mask=1", "human-lost", "lost on loading"),
        ("human.active=false", "human-lost", "never get a turn"),
        ("game.year=2059", "game-ending", "after this turn"),
        ("game.year=2060", "never-ends", "will not end by date"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1991", "spaceship-arriving", "after this turn"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1992", "spaceship-arriving", "in 2 years"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1990", "never-ends", "never land"),
        ("Chinese.cities.*.owner=Greeks", "idle-civ", "no city and no Settlers"),
        ("game.active_mask=3", "never-ends", "No rival is left"),
    ],
)
def test_each_ending_is_reported(demo, edits, code, words):
    (finding,) = [each for each in check(damaged(demo, edits)) if each.code == code]
    assert words in finding.message


@pytest.mark.parametrize(
    "edits", ["game.year=2058", "game.year=2100 game.spaceship_flags.building_0=true"]
)
def test_a_game_that_continues_or_has_already_ended_has_no_findings(demo, edits):
    assert check(damaged(demo, edits)) == []


@pytest.mark.parametrize(("turn", "is_won"), [(350, False), (351, True)])
def test_conquest_needs_a_last_rival_that_cannot_start_again(turn, is_won):
    save = arena(places=())
    save.game.turn = turn
    assert ("game-ending" in {each.code for each in check(save)}) == is_won


def test_the_calendar_functions_agree():
    for turn in range(700):
        assert year_after(year_of(turn), is_space_race=False) == year_of(turn + 1)
        assert turn_of(year_of(turn)) == turn
    assert year_after(1800, is_space_race=True) == 1801
    assert turn_of(1801) is None


def test_a_scenario_at_turn_0_is_repaired():
    playable = civtools.new(["Romans@18,20", "Zulus@50,15"], DEMO).after
    edits = "game.turn=0 game.year=-4000 game.land_paths.*.*=0 civs.*.units.*.moves=0"
    old = damaged(playable, edits)
    assert check(old).damaged == 1
    assert repair(old).after == playable


def test_a_played_game_is_not_sent_back_to_turn_1(demo):
    assert repair(damaged(demo, "game.turn=0")).after == demo
    result = repair(damaged(demo, "game.turn=0 game.year=-4000"))
    assert result.after.game.turn == 0
    assert result.left[0][0].code == "turn-zero"
