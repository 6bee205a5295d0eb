"""What `explain` and `history` tell, held against what really happened."""

import json
import random

import pytest

import civtools
from civtools import explain, history, patch, replay
from tests.playing import play_on
from tests.support import DEMO, SHARED, each_of, needs_shared, real, run

PAIRS = SHARED.glob("played/wars/*/BEFORE.SVE")


def facts(explanation, keys):
    told = explanation.to_json()["captures"]
    return [
        {key: sorted(each[key]) if key == "went" else each[key] for key in keys} for each in told
    ]


def assert_history_is_never_wrong(before, after, truth):
    older = {event.war.rebels for event in history(before) if event.war}
    for war in (event.war for event in history(after) if event.war):
        real_wars = [each for each in truth if each["rebels"] == war.rebels]
        assert real_wars or war.rebels in older
        assert not real_wars or any(
            war.loyalists in (None, each["from"]) and war.turn in (None, each["turn"])
            for each in real_wars
        )


@each_of("before", PAIRS)
def test_each_played_pair_comes_out_right(before):
    pairs = json.loads((SHARED / "played" / "wars.json").read_text())
    (truth,) = [each["captures"] for each in pairs if each["pair"] == f"wars/{before.parent.name}"]
    after = before.with_name("AFTER.SVE")
    told = explain(before, after)
    assert facts(told, truth[0]) == [{**each, "went": sorted(each["went"])} for each in truth]
    wars = [event for event in civtools.diff(before, after).events if event.kind == "civil_war"]
    assert len(wars) == sum(each["splits"] for each in truth)
    assert not (wars and "did not split" in str(told))
    assert_history_is_never_wrong(before, after, truth)


@pytest.mark.parametrize("seed", range(12))
def test_a_turn_of_many_captures_comes_out_right(seed):
    before = civtools.load(DEMO)
    after, truth = play_on(before, random.Random(seed), eagerness=0.35)
    assert facts(explain(before, after), truth[0] if truth else ()) == truth
    assert_history_is_never_wrong(before, after, truth)


@pytest.mark.parametrize("seed", range(8))
def test_history_is_never_wrong_after_many_turns(seed):
    before, dice = civtools.load(DEMO), random.Random(seed)
    after, truth = play_on(before, dice, turns=12, eagerness=0.1)
    for civ in after.civs.nations:
        # The rebels meet the human and change their government, which wipes two traces.
        if dice.random() < 0.5:
            civ.last_audience, civ.diplomacy[after.game.human].contact = after.game.turn, True
            for relation in civ.diplomacy:
                relation.vendetta = False
    assert_history_is_never_wrong(before, after, truth)


def test_a_real_audience_is_not_taken_for_the_date_of_a_war(demo):
    split = replay(demo, "Athens").after
    later = patch(
        split, ["game.turn=200", "civs.3.last_audience=192", "civs.3.diplomacy.1.contact=1"]
    )
    (war,) = [each.war for each in history(replay(later.after, "Argos").after) if each.war]
    assert war.turn in (180, None)


@needs_shared
def test_a_city_that_its_old_owner_razes_after_a_war_is_no_departure():
    before = real("russian/CIVIL3.SVE")
    told = explain(before, replay(before, [1, 17], [1, 2], seed=[20800, 2329]).after)
    assert (told.exact, [each.razed for each in told.captures]) == (True, [False, True])


@needs_shared
def test_cities_razed_long_ago_are_found_though_their_slots_were_reused():
    told = explain(real("romans/CIVIL6.SVE"), real("romans/CIVIL7.SVE"))
    assert [(each.name, each.by, each.razed) for each in told.captures] == [
        ("London", 1, True),
        ("Babylon", 1, True),
    ]
    assert not [claim for claim in told.accounted if "founded" in claim.text]


def test_rebels_that_no_fall_explains_are_not_denied(demo):
    after = replay(patch(demo, ["game.turn+=1"]).after, "Rome", "Greeks").after
    after = civtools.add_civ(after, "Germans", "20,16").after
    after.civs[3].advances.add("Pottery")
    assert "did not split" not in str(explain(demo, after))


def test_what_was_not_examined_is_not_called_ordinary(here, demo):
    patch(demo, ["game.turn+=1", "human.gold=29000"]).after.write("LATER.SVE")
    text = run("explain", "DEMO.SVE", "LATER.SVE").text
    assert ("Not examined" in text, "ordinary" in text.lower()) == (True, False)
