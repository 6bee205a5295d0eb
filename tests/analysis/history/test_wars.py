"""The civil wars that `explain` and `history` infer, compared with what really happened."""

import json
import random

import pytest

import civtools
from civtools import explain, history, patch, replay
from civtools.analysis.history import search
from civtools.analysis.history.wars import past_wars
from tests.playing import play_on
from tests.support import DEMO, SHARED, each_of, needs_shared, real

PAIRS = SHARED.glob("played/wars/*/BEFORE.SVE")


def facts(explanation, keys):
    found = explanation.to_json()["captures"]
    return [
        {key: sorted(each[key]) if key == "went" else each[key] for key in keys} for each in found
    ]


def assert_history_is_never_wrong(before, after, truth):
    older = {war.rebels for war in past_wars(before)}
    for war in past_wars(after):
        real_wars = [each for each in truth if each["rebels"] == war.rebels]
        assert real_wars or war.rebels in older
        if real_wars:
            matches = [each for each in real_wars if is_consistent(war, each)]
            assert matches
            assert set(war.cities_taken.values()) <= {c for each in matches for c in each["went"]}


def is_consistent(war, real_war):
    return (
        war.loyalists in (None, real_war["from"])
        and war.turn in (None, real_war["turn"])
        and (war.capital_loss is None or war.capital_loss.name == real_war["name"])
    )


def erase_traces(civ):
    """Let a civ meet the player and change its government, which erases two traces of a war."""
    game = civ.save.game
    civ.last_audience, civ.diplomacy[game.human].contact = game.turn, True
    for relation in civ.diplomacy:
        relation.vendetta = False


@each_of("before", PAIRS)
def test_each_played_pair_is_explained_correctly(before):
    pairs = json.loads((SHARED / "played" / "wars.json").read_text())
    (truth,) = [each["captures"] for each in pairs if each["pair"] == f"wars/{before.parent.name}"]
    after = before.with_name("AFTER.SVE")
    found = explain(before, after)
    assert facts(found, truth[0]) == [{**each, "went": sorted(each["went"])} for each in truth]
    wars = [event for event in civtools.diff(before, after).events if event.kind == "civil_war"]
    assert len(wars) == sum(each["splits"] for each in truth)
    assert not (wars and "did not split" in str(found))
    assert_history_is_never_wrong(civtools.load(before), civtools.load(after), truth)


@pytest.mark.parametrize("seed", range(12))
def test_a_turn_of_many_captures_is_explained_correctly(seed):
    before = civtools.load(DEMO)
    after, truth = play_on(before, random.Random(seed), eagerness=0.35)
    assert facts(explain(before, after), truth[0] if truth else ()) == truth
    assert_history_is_never_wrong(before, after, truth)


@pytest.mark.parametrize("seed", range(8))
def test_history_is_never_wrong_after_many_turns(seed):
    before, rng = civtools.load(DEMO), random.Random(seed)
    after, truth = play_on(before, rng, turns=12, eagerness=0.1)
    for civ in after.civs.nations:
        if rng.random() < 0.5:
            erase_traces(civ)
    assert_history_is_never_wrong(before, after, truth)


@pytest.mark.parametrize(("seed", "turns", "eagerness"), [(131, 4, 0.2), (637, 12, 0.1)])
def test_history_is_never_wrong_after_a_chain_of_wars(demo, seed, turns, eagerness):
    after, truth = play_on(demo, random.Random(seed), turns, eagerness)
    assert sum(each["splits"] for each in truth) >= 4
    for civ in after.civs.nations:
        erase_traces(civ)
    assert_history_is_never_wrong(demo, after, truth)


def test_a_city_that_rebels_founded_is_not_taken_in_a_war(demo):
    after, truth = play_on(demo, random.Random(91483), turns=12, eagerness=0.1)
    for civ in after.civs.nations:
        erase_traces(civ)
    assert_history_is_never_wrong(demo, after, truth)


@pytest.mark.parametrize(("seed", "turns", "eagerness"), [(91142, 4, 0.2), (2020, 12, 0.1)])
def test_two_wars_in_one_move_are_not_blamed_on_the_first_capital(demo, seed, turns, eagerness):
    after, truth = play_on(demo, random.Random(seed), turns, eagerness)
    assert_history_is_never_wrong(demo, after, truth)


def test_a_former_capital_is_not_blamed_for_a_war(demo):
    demo.cities["Athens"].buildings.discard("Palace")
    demo.cities["Corinth"].buildings.add("Palace")
    (war,) = past_wars(replay(demo, ["Athens", "Corinth"]).after)
    assert war.capital_loss is None or war.capital_loss.name == "Corinth"


def test_a_search_that_runs_out_of_candidates_states_nothing_false(demo, monkeypatch):
    monkeypatch.setattr(search, "_MAX_CANDIDATES", 50)
    after, truth = play_on(demo, random.Random(131), turns=4, eagerness=0.2)
    assert past_wars(after)
    assert_history_is_never_wrong(demo, after, truth)


def test_a_real_audience_is_not_mistaken_for_the_date_of_a_war(demo):
    split = replay(demo, "Athens").after
    later = patch(
        split, ["game.turn=200", "civs.3.last_audience=192", "civs.3.diplomacy.1.contact=1"]
    )
    (war,) = [each.war for each in history(replay(later.after, "Argos").after) if each.war]
    assert war.turn in (180, None)


@needs_shared
def test_a_city_that_its_old_owner_razes_after_a_war_matches_the_replay():
    before = real("russian/CIVIL3.SVE")
    found = explain(before, replay(before, [1, 17], [1, 2], seed=[20800, 2329]).after)
    assert found.exact
    assert [each.razed for each in found.captures] == [False, True]


@needs_shared
def test_cities_razed_long_ago_are_found_though_their_slots_were_reused():
    found = explain(real("romans/CIVIL6.SVE"), real("romans/CIVIL7.SVE"))
    assert [(each.name, each.by, each.razed) for each in found.captures] == [
        ("London", 1, True),
        ("Babylon", 1, True),
    ]
    assert not [claim for claim in found.accounted if "founded" in claim.text]


def test_rebels_that_no_capture_explains_are_not_denied(demo):
    after = replay(patch(demo, ["game.turn+=1"]).after, "Rome", "Greeks").after
    after = civtools.add_civ(after, "Germans", "20,16").after
    after.civs[3].advances.add("Pottery")
    assert "did not split" not in str(explain(demo, after))


@needs_shared
def test_a_second_war_into_one_slot_is_found_by_the_rebels_advances():
    folder = SHARED / "played" / "explain-two-wars"
    found = explain(folder / "BEFORE", folder / "AFTER").to_json()
    wars = {each["name"]: sorted(each["went"]) for each in found["captures"] if each["splits"]}
    assert wars == {"Moscow": ["Kazan", "Suzdal", "Tula"], "Thebes": ["Abydos", "Giza"]}


@needs_shared
def test_rebels_who_have_lost_their_first_cities_are_found():
    (event,) = [
        each for each in history(SHARED / "played" / "history-missed" / "CIVIL0") if each.war
    ]
    assert event.turn == 161
    assert (
        "the Americans break from the French when Paris falls, taking Nantes and Lille"
        in event.text
    )


def test_one_save_shows_both_wars_into_one_slot(demo):
    after = replay(demo, ["Athens", "Babylon"]).after
    wars = [(event.war.rebels, event.war.loyalists) for event in history(after) if event.war]
    assert wars == [(3, 6), (3, 2)]


def test_advances_with_no_source_alone_are_not_a_civil_war(demo):
    after = replay(demo, "Ur").after
    after.civs["Chinese"].advances.add("Robotics")
    assert after.civs["Chinese"].inherited_advances
    assert not [event for event in history(after) if event.war]


@needs_shared
def test_overwritten_advances_and_vendettas_are_not_a_civil_war():
    events = history(SHARED / "played" / "great-library" / "EDITED-PLAYED.SVE")
    assert not [event for event in events if event.war]
