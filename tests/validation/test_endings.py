"""What ends a game, or keeps it from ending."""

import pytest

import civtools
from civtools import check, patch, repair
from civtools.model.calendar import turn_of, year_after, year_of
from tests.support import DEMO, arena

LAUNCHED = "game.spaceship_flags.launched_2=true game.year=1990"


def raw(save, edits):
    return patch(save, edits.split(), raw=True).after


@pytest.mark.parametrize(
    ("edits", "code", "words"),
    [
        ("game.turn=0", "turn-zero", "starts a new one"),
        ("game.human=0 game.human_mask=1", "human-lost", "lost as it loads"),
        ("human.active=false", "human-lost", "never get a turn"),
        ("game.year=2059", "game-ending", "when this turn closes"),
        ("game.year=2060", "never-ends", "will not end by date"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1991", "spaceship-arriving", "this turn closes"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1992", "spaceship-arriving", "in 2 years"),
        (f"{LAUNCHED} civs.2.spaceship_arrival=1990", "never-ends", "never land"),
        ("Chinese.cities.*.owner=Greeks", "idle-civ", "no city and no Settlers"),
        ("game.active_mask=3", "never-ends", "alone already"),
    ],
)
def test_each_ending_is_told(demo, edits, code, words):
    (finding,) = [each for each in check(raw(demo, edits)) if each.code == code]
    assert words in finding.message


@pytest.mark.parametrize(
    "edits", ["game.year=2058", "game.year=2100 game.spaceship_flags.building_0=true"]
)
def test_a_game_that_goes_on_or_has_had_its_ending_is_sound(demo, edits):
    assert check(raw(demo, edits)) == []


@pytest.mark.parametrize(("turn", "is_won"), [(350, False), (351, True)])
def test_conquest_needs_a_last_rival_that_cannot_start_again(turn, is_won):
    save = arena(places=())
    save.game.turn = turn
    assert ("game-ending" in {each.code for each in check(save)}) == is_won


def test_the_calendar_steps_as_it_counts():
    for turn in range(700):
        assert year_after(year_of(turn), is_space_race=False) == year_of(turn + 1)
        assert turn_of(year_of(turn)) == turn
    assert (year_after(1800, is_space_race=True), turn_of(1801)) == (1801, None)


def test_a_scenario_that_was_made_at_turn_0_is_mended():
    playable = civtools.new(["Romans@18,20", "Zulus@50,15"], DEMO).after
    edits = "game.turn=0 game.year=-4000 game.land_paths.*.*=0 civs.*.units.*.moves=0"
    old = raw(playable, edits)
    assert (check(old).damaged, repair(old).after) == (1, playable)


def test_a_played_game_is_not_sent_back_to_turn_1(demo):
    assert repair(raw(demo, "game.turn=0")).after == demo
    result = repair(raw(demo, "game.turn=0 game.year=-4000"))
    assert (result.after.game.turn, result.left[0][0].code) == (0, "turn-zero")
