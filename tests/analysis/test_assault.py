"""The assault planner."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civtools import CivError, patch, plan_assault
from civtools.rules.fight import Combatant, best_defender, fight
from civtools.rules.units import delete_unit
from tests.support import arena, assert_output, put_unit

LAND_UNITS = ["Militia", "Legion", "veteran Knights", "Catapult", "Armor", "Settlers"]


def fortress(defenders, size=9, edits=()):
    save = arena(size=size)
    save.game.difficulty = "Prince"
    for name in defenders:
        put_unit(save.civs[2], name, 10, 10)
    return patch(save, edits, raw=True).after


def played(save, army, rng):
    """Play an assault on a copy with random rolls, and return its result."""
    save = save.copy()
    city = save.cities["C0"]
    for index, name in enumerate(army):
        unit = Combatant(save.human, save.unit_types[name])
        for moves_left in reversed(range(unit.stats.moves)):
            defender = best_defender(city.tile)
            if rng.random() >= fight(unit, Combatant.of(defender), city.tile).chance:
                defender.veteran |= rng.random() < 0.5
                break
            delete_unit(defender)
            unit = unit._replace(veteran=unit.veteran or rng.random() < 0.5)
            city.size -= 1
            if not save.civs[2].units.at(city.position):
                return "captured" if moves_left or army[index + 1 :] else "emptied"
    return "held"


def test_the_chances_agree_with_played_assaults():
    save, army = fortress(["Phalanx", "Militia", "Musketeers"]), ["Knights", "Armor", "Catapult"]
    rng = random.Random(1)
    seen = Counter(played(save, army, rng) for _ in range(400))
    chances = plan_assault(save, "C0", army).assault
    assert {result: count / 400 for result, count in seen.items()} == {
        result: pytest.approx(getattr(chances, result), abs=0.06) for result in seen
    }


@given(
    st.lists(st.sampled_from(["Phalanx", "Militia", "Riflemen", "Diplomat"]), max_size=14),
    st.lists(st.sampled_from(LAND_UNITS), min_size=1, max_size=20),
    st.integers(1, 9),
)
def test_the_four_results_add_up_to_1(defenders, army, size):
    chances = plan_assault(fortress(defenders, size), "C0", army).assault
    assert sum(chances[:4]) == pytest.approx(1)
    assert chances.razed_on_entry <= chances.captured + 1e-12
    assert 0 <= chances.expected_losses <= len(army)


def test_the_army_needed_is_the_smallest_with_that_chance():
    save = fortress(["Phalanx", "Phalanx", "Militia"])
    for goal, count in plan_assault(save, "C0", need="Catapult").needed.items():
        assert plan_assault(save, "C0", f"{count} Catapult").assault.captured >= goal / 100
        assert plan_assault(save, "C0", f"{count - 1} Catapult").assault.captured < goal / 100


def test_a_small_capital_is_destroyed_first():
    save = fortress(["Militia", "Militia"], size=2)
    plan = plan_assault(save, "C0", "5 Armor", need="Armor")
    assert plan.assault.captured == 0
    assert "no civil war" in plan.warnings[0]
    assert plan.needed == {50: None, 90: None, 99: None}


def test_walls_keep_the_population():
    save = fortress(["Militia", "Militia"], size=1, edits=["C0.buildings.City_Walls=1"])
    chances = plan_assault(save, "C0", "5 Armor").assault
    assert chances.destroyed == 0
    assert chances.razed_on_entry == chances.captured > 0.9


@pytest.mark.parametrize(
    ("army", "result"), [("Settlers", "captured"), ("Bomber, Diplomat", "emptied")]
)
def test_who_can_enter_an_empty_city(army, result):
    assert getattr(plan_assault(fortress([]), "C0", army).assault, result) == 1


@pytest.mark.parametrize(
    ("army", "message"),
    [
        ("999999999 Legion", "too large"),
        ("100 Legion, 100 Armor", "too large"),
        ("0 Legion", "no units"),
        ("Nuclear", "without a fight"),
        ("Trireme", "no ocean beside it"),
        ("2 Legoin", "did you mean Legion"),
    ],
)
def test_an_impossible_army_is_refused(army, message):
    with pytest.raises(CivError, match=message):
        plan_assault(fortress(["Militia"]), "C0", army)


@pytest.mark.parametrize("army", ["2 veteran Legions", "2x vet legion", "Veteran Legion," * 2])
def test_ways_to_write_an_army(demo, army):
    assert plan_assault(demo, "Athens", army).army == ["veteran Legion"] * 2


def test_the_forecast_has_the_army_of_the_best_unit(demo):
    (athens,) = civtools.forecast(demo, "Athens")
    assert athens.plan.needed == plan_assault(demo, "Athens", need="Catapult").needed


def test_output(here):
    assert_output(
        "assault",
        "odds DEMO.SVE Athens --with '3 Catapult, 1 veteran Legion'",
        "odds DEMO.SVE Giza --need Catapult",
        "odds DEMO.SVE Thebes --need Bomber",
        "odds DEMO.SVE Thebes --unit 'veteran Armor'",
        "odds DEMO.SVE Athens --need Legion --thirds 1",
    )
