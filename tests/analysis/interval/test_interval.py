"""What `explain` and `history` tell, held against what really happened."""

import json
import random

import pytest

import civtools
from civformats.history import NOBODY, Kind
from civtools import explain, history, patch, replay
from civtools.rules.log import log_city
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


def claims_on(told, name):
    (verdict,) = [each for each in (*told.captures, *told.destroyed) if each.name == name]
    return [str(claim) for claim in verdict.claims]


def a_turn_after(save, *edits):
    return patch(save, ["game.turn+=1", "game.year+=20", *edits], raw=True).after


def test_only_what_the_log_says_is_certain(demo):
    told = explain(demo, a_turn_after(replay(demo, "Athens").after, "Greeks.gold=5"))
    assert claims_on(told, "Athens") == [
        "400 BC: Romans capture Athens. (certain)",
        "Civil war (inferred): the Germans break from the Greeks as Athens falls, "
        "with Sparta, Rhodes, Miletos and Ephesos. (likely)",
    ]
    certainties = {claim.text: claim.certainty for claim in told.accounted}
    assert [text for text, mark in certainties.items() if mark == "certain"] == [
        "Athens: owner Greeks -> Romans"
    ]
    assert certainties["Sparta: owner Greeks -> Germans"] == "likely"
    assert certainties["Greeks: treasury 480 -> 5"] == "possible"
    assert {mark for text, mark in certainties.items() if ": unit " in text} == {"possible"}


@pytest.mark.parametrize(
    ("city", "by", "edits", "reason"),
    [
        ("Thebes", "Romans", [], "By the first save's counts, they have only 3 cities"),
        ("Rome", "Greeks", [], "The human's civ never splits. (certain)"),
        ("Athens", "Romans", ["Greeks.rank=1"], "would have split them, so a count or a rank had"),
    ],
)
def test_why_a_capital_fell_with_no_war(demo, city, by, edits, reason):
    fallen = replay(patch(demo, [*edits, "human.gold+=0"]).after, city, by).after
    told = explain(demo, a_turn_after(fallen))
    _, verdict, why = claims_on(told, city)
    assert verdict.endswith("and they did not split. (likely)")
    assert (reason in why, told.captures[0].split) == (True, None)


def test_no_slot_was_free_only_where_every_civ_had_cities(demo):
    for tribe, place in (("Germans", "60,22"), ("Indians", "60,36")):
        demo = civtools.found_city(civtools.add_civ(demo, tribe, place).after, tribe, place).after
    told = explain(demo, a_turn_after(replay(demo, "Athens").after))
    assert claims_on(told, "Athens")[-1].startswith("No civ slot was free for rebels")
    assert told.captures[0].split == "failed"


def test_a_city_that_starved_is_no_capture(demo):
    after = civtools.remove_city(demo, "Ephesos").after
    log_city(Kind.CITY_FOUNDED, NOBODY, after.cities[demo.cities["Ephesos"].slot])
    told = explain(demo, a_turn_after(after))
    assert (told.captures, told.headline.startswith("1 city ended with no sign")) == ([], True)
    assert claims_on(told, "Ephesos")[-1].startswith("No enemy entered it")


@needs_shared
def test_a_second_war_into_one_slot_is_found_by_the_rebels_advances():
    folder = SHARED / "played" / "explain-two-wars"
    told = explain(folder / "BEFORE", folder / "AFTER").to_json()
    wars = {each["name"]: sorted(each["went"]) for each in told["captures"] if each["splits"]}
    assert wars == {"Moscow": ["Kazan", "Suzdal", "Tula"], "Thebes": ["Abydos", "Giza"]}


@needs_shared
def test_rebels_who_have_lost_their_first_cities_are_found():
    (event,) = [
        each for each in history(SHARED / "played" / "history-missed" / "CIVIL0") if each.war
    ]
    assert event.turn == 161
    assert "the Americans break from the French as Paris falls, with Nantes and Lille" in event.text
