"""Capturing each new capital, and buying a city with a Diplomat."""

import pytest
from PIL import Image

from civtools import CivError, check, explain, outcomes, patch, replay
from civtools.analysis.replay.outcomes import describe_chain
from tests.support import assert_output, run

DIPLOMAT = ["human.gold=2000", "human.units.new=Diplomat@52,23"]


def test_a_civs_name_means_its_capital(demo):
    assert replay(demo, "Greeks").after == replay(demo, "Athens").after


def test_a_repeated_capture_equals_the_list_of_its_cities(demo):
    repeated = replay(demo, "Greeks", repeat=True, seed=7)
    assert repeated.after == replay(demo, ["Athens", "Corinth"], seed=7).after


def test_a_chain_ends_with_the_first_capture_that_causes_no_split(demo):
    assert len(replay(demo, "Egyptians", repeat=True).captures) == 1


@pytest.mark.parametrize(("city", "repeat"), [("Greeks", True), (["Athens", "Babylon"], False)])
def test_each_outcome_of_a_chain_has_seeds_that_replay_it(demo, city, repeat):
    found = outcomes(demo, city, repeat=repeat).outcomes
    assert sum(each.chance for each in found) == pytest.approx(1)
    for each in found:
        captures = replay(demo, city, repeat=repeat, seed=list(each.seeds)).captures
        assert describe_chain(captures) == each.text


def test_the_attacker_can_be_named_by_type(demo):
    assert replay(demo, "Athens", unit="Catapult").main.staged.unit.name == "Catapult"


@pytest.mark.parametrize(
    ("kind", "price", "peace"), [("incite", 462, False), ("subvert", 924, True)]
)
def test_a_revolt_is_replayed_and_recognized(demo, kind, price, peace):
    before = patch(demo, [*DIPLOMAT, "human.diplomacy.Greeks.peace=true"]).after
    result = replay(before, "Sparta", revolt=kind)
    assert result.main.price == price
    assert result.after.human.diplomacy["Greeks"].peace == peace
    assert check(result.after).ok
    assert explain(before, result.after).exact
    later = patch(result.after, ["game.turn+=1", "game.year+=20"]).after
    assert explain(before, later).captures[0].revolt


@pytest.mark.parametrize("edits", [[], ["game.turn+=1", "game.year+=20"]])
def test_a_capture_by_force_is_not_taken_for_a_revolt(demo, edits):
    before = patch(demo, DIPLOMAT).after
    later = patch(replay(before, "Sparta").after, edits).after
    assert not explain(before, later).captures[0].revolt


@pytest.mark.parametrize(
    ("edits", "city", "keywords", "message"),
    [
        (DIPLOMAT, "Athens", {"revolt": "incite"}, "is a capital"),
        (DIPLOMAT[:1], "Sparta", {"revolt": "incite"}, "needs a Diplomat"),
        (DIPLOMAT[1:], "Sparta", {"revolt": "incite"}, "costs 462 gold, but you have 140"),
        (DIPLOMAT, "Sparta", {"revolt": "subvert"}, "without peace"),
        (DIPLOMAT, "Sparta", {"revolt": "bribe"}, "'incite' or 'subvert'"),
        (DIPLOMAT, "Sparta", {"revolt": "incite", "by": "Chinese"}, "only the player's"),
    ],
)
def test_a_revolt_that_the_game_would_not_offer_is_refused(demo, edits, city, keywords, message):
    with pytest.raises(CivError, match=message):
        replay(patch(demo, edits).after, city, **keywords)


def test_the_picture_has_two_halves_that_differ(here):
    assert run("replay", "DEMO.SVE", "Greeks", "--report", "war.png").exit_code == 0
    with Image.open("war.png") as image:
        width, height = image.size
        halves = [image.crop((left, 60, left + 300, 400)) for left in (16, (width + 16) // 2)]
    assert width > 2 * height
    assert halves[0].tobytes() != halves[1].tobytes()


def test_output(here):
    run("patch", "DEMO.SVE", *DIPLOMAT, "-o", "SPY.SVE")
    assert_output(
        "chains",
        "replay DEMO.SVE Greeks --repeat",
        "replay DEMO.SVE Greeks --repeat --outcomes",
        "replay SPY.SVE Sparta --incite",
    )
