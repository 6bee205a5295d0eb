"""The forecast, and the recount that it depends on."""

import json

import pytest

import civtools
from civtools import forecast, patch, recount, replay
from civtools.analysis.forecast.what_if import points_to_pass
from civtools.rules import events
from civtools.rules.attack_setup import can_capture
from tests.support import DEMO, WORLDS, arena, each_real_save, events_of, put_unit, run


def of(save, city):
    return next(each for each in forecast(save) if each.city.name == city)


def assert_agrees_with_the_replay(save):
    if not any(map(can_capture, save.human.units)):
        put_unit(
            save.human,
            "Legion",
            *next(t for t in save.tiles if not (t.is_ocean or t.occupier)).position,
        )
    for capital in forecast(save):
        result = replay(save, capital.city.slot)
        handed = [
            city for event in events_of(result, events.CitiesHandedOver) for city in event.cities
        ]
        assert capital.now.split == result.split
        assert capital.now.cities == handed
        assert capital.now.plunder == result.plunder
        assert not capital.now.splits or result.after.civs[result.rebels].name in capital.now.tribes


@pytest.mark.parametrize("path", [DEMO, *WORLDS[:4]], ids=lambda path: path.stem)
def test_it_agrees_with_the_replay(path):
    assert_agrees_with_the_replay(civtools.load(path))


@each_real_save
def test_it_agrees_on_real_saves(path):
    save = civtools.load(path)
    splitting = sum(capital.now.splits for capital in forecast(save))
    if save.has_map:
        assert_agrees_with_the_replay(save)
    assert splitting == 3 or (path.parent.name, path.stem) != ("babylon", "CIVIL3")


def test_the_json(demo):
    athens = json.loads(run("forecast", DEMO, "--json").stdout)["capitals"][-1]
    cities = sorted(demo.cities[name].slot for name in ("Sparta", "Rhodes", "Miletos", "Ephesos"))
    assert athens["civ"] == 6
    assert athens["splits"]
    assert athens["rebel_cities"] == cities
    assert athens["tribes"] == ["Germans", "French"]
    assert athens["gold"] == 240


@pytest.mark.parametrize(("short", "splits"), [(1, True), (0, False)])
def test_the_rank_points_are_the_fewest_that_do_it(demo, short, splits):
    points = points_to_pass(demo.human, demo.civs["Babylonians"])
    assert f"you gain {points} rank points" in " ".join(of(demo, "Babylon").to_change)
    demo.human.treasury += 32 * (points - short)
    assert of(recount(demo).after, "Babylon").now.splits == splits


def test_each_failed_condition_gets_its_smallest_change(demo):
    for slot in (3, 7):
        demo.civs[slot].unit_count = 1
    changes = " ".join(of(demo, "Thebes").to_change)
    assert "need 2 more cities" in changes
    assert "must lose 59 rank points" in changes
    assert "a civ slot must become free" in changes


def test_stale_counters_change_the_answer_next_turn(demo):
    athens = of(patch(demo, ["civs.Greeks.city_count=4"]).after, "Athens")
    assert not athens.now.splits
    assert athens.next_turn.splits
    assert athens.stale == [("civs.Greeks.city_count", 4, 8)]
    assert "Next turn the answer changes: splits by continents." in athens.story


@pytest.mark.parametrize(
    ("slot", "warning"), [(1, "you become the rebels"), (2, "keep their cities")]
)
def test_it_warns_of_who_is_in_the_rebel_slot(demo, slot, warning):
    demo.civs[slot].city_count = demo.civs[slot].unit_count = 0
    assert warning in of(demo, "Athens").warnings[0]


def test_a_damaged_unit_does_not_hide_the_answer(demo):
    demo.civs["Greeks"].units[8].x = 200
    athens = of(demo, "Athens")
    assert athens.now.splits
    assert "save is damaged" in athens.warnings[0]


def test_recount():
    save = arena()
    civ = save.civs[2]
    for kind, x in (("Settlers", 10), ("Nuclear", 40), ("Legion", 30), ("Trireme", 70)):
        put_unit(civ, kind, x, 10)
    save.cities["C0"].garrison[0] = 2
    civ.units_active[0] = -3
    save.civs[5].city_count = 9
    after = recount(save).after
    civ = after.civs[2]
    assert civ.unit_count == 2
    assert civ.settler_count == 1
    assert civ.city_count == 5
    assert civ.population == 10
    assert civ.military_power == 9
    assert civ.continent_attack[1] == 4
    assert civ.continent_defense[1] == 4
    assert civ.land_count == 7
    assert civ.units_building[2] == 5
    assert civ.continent_cities[1] == 5
    assert civ.units_active[0] == -3
    assert after.civs[5].city_count == 9


def test_ranks_with_ties_and_a_negative_score():
    save = arena()
    save.human.treasury, save.human.rank = -5000, 3
    assert [civ.rank for civ in recount(save).after.civs.nations] == [3, 7, 6, 5, 4, 3, 1]


def test_recount_plays_the_next_turn_between_captures(demo):
    first = replay(demo, "Athens").after
    assert replay(first, "Babylon").rebels == 3
    assert replay(recount(first).after, "Babylon").rebels == 7
