"""The claims that `explain` makes about saves that are some turns apart."""

import pytest

import civtools
from civformats.history import NOBODY, Kind
from civtools import explain, patch, replay
from civtools.rules.log import log_city
from tests.support import run


def test_what_was_not_examined_is_not_called_ordinary(here, demo):
    patch(demo, ["game.turn+=1", "human.gold=29000"]).after.write("LATER.SVE")
    text = run("explain", "DEMO.SVE", "LATER.SVE").text
    assert "Not examined" in text
    assert "ordinary" not in text.lower()


def claims_on(found, name):
    (verdict,) = [each for each in (*found.captures, *found.destroyed) if each.name == name]
    return [str(claim) for claim in verdict.claims]


def a_turn_after(save, *edits):
    return patch(save, ["game.turn+=1", "game.year+=20", *edits], raw=True).after


def test_only_what_the_log_says_is_certain(demo):
    found = explain(demo, a_turn_after(replay(demo, "Athens").after, "Greeks.gold=5"))
    assert claims_on(found, "Athens") == [
        "400 BC: Romans capture Athens. (certain)",
        "Civil war (inferred): the Germans break from the Greeks when Athens falls, "
        "taking Sparta, Rhodes, Miletos and Ephesos. (likely)",
    ]
    certainties = {claim.text: claim.certainty for claim in found.accounted}
    assert [text for text, mark in certainties.items() if mark == "certain"] == [
        "Athens: owner Greeks -> Romans"
    ]
    assert certainties["Sparta: owner Greeks -> Germans"] == "likely"
    assert certainties["Greeks: treasury 480 -> 5"] == "possible"
    assert {mark for text, mark in certainties.items() if ": unit " in text} == {"possible"}


@pytest.mark.parametrize(
    ("city", "by", "edits", "reason"),
    [
        ("Thebes", "Romans", [], "In the first save, they have only 3 cities"),
        ("Rome", "Greeks", [], "The player's civ never splits. (certain)"),
        ("Athens", "Romans", ["Greeks.rank=1"], "a city count or a rank must have changed"),
    ],
)
def test_a_capture_with_no_war_has_a_reason(demo, city, by, edits, reason):
    fallen = replay(patch(demo, [*edits, "human.gold+=0"]).after, city, by).after
    found = explain(demo, a_turn_after(fallen))
    _, verdict, why = claims_on(found, city)
    assert verdict.endswith("and they did not split. (likely)")
    assert reason in why
    assert found.captures[0].split is None


def test_no_slot_was_free_only_where_every_civ_had_cities(demo):
    for tribe, place in (("Germans", "60,22"), ("Indians", "60,36")):
        demo = civtools.found_city(civtools.add_civ(demo, tribe, place).after, tribe, place).after
    found = explain(demo, a_turn_after(replay(demo, "Athens").after))
    assert claims_on(found, "Athens")[-1].startswith("No civ slot was free for rebels")
    assert found.captures[0].split == "failed"


def test_a_city_that_starved_is_not_a_capture(demo):
    after = civtools.remove_city(demo, "Ephesos").after
    log_city(Kind.CITY_FOUNDED, NOBODY, after.cities[demo.cities["Ephesos"].slot])
    found = explain(demo, a_turn_after(after))
    assert found.captures == []
    assert found.headline.startswith("1 city destroyed with no known")
    assert claims_on(found, "Ephesos")[-1].startswith("No enemy entered it")
