"""The summary of a capture agrees with the save that results from it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civtools import CivError, patch, replay
from tests.support import DEMO, arena, needs_shared, put_unit, real

SETUPS = [
    [],
    ["human.city_count=0", "human.unit_count=0"],
    ["Babylonians.city_count=0", "Babylonians.unit_count=0"],
    ["civs.3.unit_count=1", "civs.7.unit_count=1"],
    ["human.rank=0", "civs.*.city_count=6", "civs.3.city_count=0"],
    ["Greeks.population=-4"],
    ["cities.Sparta.buildings.Palace=true", "Greeks.start_x=0"],
]


def assert_agrees(capture):
    story, before, after = capture.story, capture.before, capture.after
    loser = after.civs[capture.staged.owner.slot]

    for holder, target in re.findall(r"The (\w+) hold a vendetta against the (\w+)", story):
        sides = {before.civs[loser.slot].name: loser, after.civs[capture.rebels].name: None}
        holder, target = (sides[name] or after.civs[capture.rebels] for name in (holder, target))
        # The end of a civ clears its diplomacy.
        assert holder.diplomacy[target.slot].vendetta or "are destroyed" in story

    for name in re.findall(r"The (\w+) are (?:wiped out|destroyed)", story):
        kept = [city for city in before.civs[name].cities if city.slot != capture.staged.city.slot]
        assert all(after.cities[city.slot].owner != city.owner for city in kept)
    for name in re.findall(r"The (\w+)[\w, ]* keep their cities", story):
        assert all(after.cities[city.slot].owner == city.owner for city in before.civs[name].cities)
    for count in re.findall(r"left with (\d+) cit", story):
        assert int(count) == len(loser.cities)
    for count in re.findall(r"they have (?:only )?(\d+) cit", story):
        assert int(count) == len(before.civs[loser.slot].cities)
    for name in re.findall(r"(\w+) starts to build a Palace", story):
        assert after.cities[name].production == -1

    assert ("You become the rebels" in story) == (capture.rebels == after.game.human)
    assert ("Civil war:" in story) == (capture.rebels is not None)
    if capture.rebels is not None:
        owners = {city.slot: city.owner for city in before.cities}
        gained = [
            city.name
            for city in after.civs[capture.rebels].cities
            if owners[city.slot] == loser.slot and city.slot != capture.staged.city.slot
        ]
        assert set(capture.rebel_cities) == set(gained)
        assert ("but no city" in story) == (not gained)
        named = re.search(r"take ([A-Z][^.]*), with [\d,]+ gold", story)
        assert set(re.split(", | and ", named[1]) if named else []) == set(gained)


@settings(max_examples=60)
@given(
    setup=st.sampled_from(SETUPS),
    rules=st.sampled_from(["game", "writeup"]),
    victims=st.lists(st.sampled_from([6, 6, 6, 2, 3, 4]), min_size=1, max_size=4),
    seed=st.integers(0, 2**32 - 1),
)
def test_every_summary_in_a_chain_agrees_with_its_result(setup, rules, victims, seed):
    save = patch(DEMO, setup, raw=True).after
    for slot in victims:
        targets = save.civs[slot].capitals or save.civs[slot].cities
        if not targets:
            continue
        try:
            (capture,) = replay(save, targets[-1].slot, seed=seed, rules=rules).captures
        except CivError as error:
            assert "the game would crash" in error.cause
            continue
        assert_agrees(capture)
        save = capture.after


@pytest.mark.parametrize(
    ("rules", "sentence"),
    [
        ("game", "The Germans hold a vendetta against the Greeks."),
        ("writeup", "The Greeks hold a vendetta against the Germans."),
    ],
)
def test_the_holder_of_the_vendetta(rules, sentence):
    assert sentence in replay(DEMO, "Athens", rules=rules).story


def test_rebels_whose_slot_is_reused_are_renamed():
    _, second, third = replay(DEMO, ["Athens", "Corinth", "Argos"]).captures
    assert "The Germans are renamed the French, and keep their cities" in second.headline
    assert "their stored city count is 0 (5 needed; they own 6)" in third.headline


def test_the_player_becomes_the_rebels_and_keeps_their_settlers():
    save = arena()
    settlers = put_unit(save.human, "Settlers", 3, 31)
    save.human.city_count = save.human.unit_count = 0
    result = replay(save, "C0")
    assert "You become the rebels" in result.headline
    assert result.after.human.units[settlers.slot].title == "Settlers"
    assert "You would become the rebels" in civtools.forecast(save, "C0")[0].story


def test_an_undefined_case_says_what_the_game_does():
    save = arena([(10, 10), (11, 10), (11, 11), (10, 11), (10, 9)])
    sentence = "most often the one in slot 0, and the game may hang"
    assert sentence in replay(save, "C0").story
    assert sentence in str(civtools.forecast(save, "C0"))


@needs_shared
def test_a_failed_war_reports_the_palace():
    save = real("crowded/CIVIL8")
    result = replay(save, "Moscow")
    assert "Kiev starts to build a Palace." in result.story
    assert "Kiev starts to build a Palace" in str(result)
    assert "Kiev would start to build a Palace." in civtools.forecast(save, "Moscow")[0].story


def test_a_distant_attacker_is_described():
    assert "on another continent" in civtools.forecast(DEMO, "Babylon")[0].story
    assert "on another continent" in str(civtools.odds(DEMO, "Babylon"))
    assert "away" not in str(civtools.odds(DEMO, "Athens"))
