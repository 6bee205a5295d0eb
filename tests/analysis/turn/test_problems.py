"""The lasting problems of `next`. Predictions are compared with playing turn after turn."""

import pytest

import civtools
from civtools import patch
from civtools.rules.turn.end_of_turn import play_next_turn
from tests.support import put_unit

# Ostia produces 2 spare food and 3 shields, and supports 4 units for free.
OSTIA = 7


def first_turn_with(save, kind):
    for number in range(1, 10):
        turn, _ = play_next_turn(save)
        if any(event.kind == kind for event in turn.events):
            return number
        save = turn.save
    return None


def with_units(save, unit_type, count):
    for _ in range(count):
        put_unit(save.human, unit_type, 11, 22, home=OSTIA)
    return save


@pytest.mark.parametrize(("food", "turns"), [(0, 2), (1, 2), (2, 3), (3, 3), (4, 4)])
def test_the_turns_to_famine(demo, food, turns):
    save = with_units(demo, "Settlers", 4)
    save.cities[OSTIA].food = food
    assert civtools.next_turn(save).to_json()["deficits"] == [
        {
            "city": OSTIA,
            "shortfall": 2,
            "turns_to_famine": turns,
            "remedy": "Rehome or disband its Settlers",
        }
    ]
    assert first_turn_with(save, "starves") == turns
    assert f"famine in {turns} turns" in str(civtools.city(save, OSTIA))


def test_a_city_that_just_feeds_itself_has_no_deficit(demo):
    assert civtools.next_turn(with_units(demo, "Settlers", 2)).deficits == []


def test_the_remedy_for_a_deficit_names_a_better_tile(demo):
    edits = ["tiles.11,21.terrain=Mountains", "tiles.10,22.terrain=Plains"]
    (deficit,) = civtools.next_turn(patch(demo, edits).after).deficits
    assert deficit.remedy == "Work (10,21) instead of (11,21)"


def test_the_remedy_for_a_deficit_puts_specialists_to_work(demo):
    ostia = demo.cities[OSTIA]
    for index in list(ostia.workers)[:2]:
        ostia.workers.discard(index)
    ostia.specialist_count = 2
    (deficit,) = civtools.next_turn(demo).deficits
    assert deficit.remedy.endswith("instead of 1 specialist")


def stalled(save):
    return [each[:] for each in civtools.next_turn(save).stalled]


def test_production_stalls_when_units_take_every_shield(demo):
    assert stalled(with_units(demo, "Militia", 5)) == []
    assert stalled(with_units(demo, "Militia", 1)) == [
        (OSTIA, "Phalanx", "no_shields", "Rehome or disband 1 unit")
    ]


def test_production_stalls_in_disorder(demo):
    assert stalled(patch(demo, ["Rome.size=12"]).after) == [
        (0, "Phalanx", "disorder", "Add 4 entertainers (leaves a food deficit of 7)")
    ]


def test_production_stalls_on_something_that_is_already_built(demo):
    demo.cities["Rome"].production = "Temple"
    assert stalled(demo) == [(0, "Temple", "already_built", "Change its production")]


def test_a_city_that_finishes_a_building_is_not_stalled(demo):
    assert stalled(patch(demo, ["Rome.production=Library", "Rome.shields=80"]).after) == []


@pytest.mark.parametrize(("gold", "turns"), [(4, 2), (7, 2), (8, 3), (12, 4)])
def test_the_turns_until_the_treasury_runs_out(demo, gold, turns):
    demo.human.treasury = gold
    budget = civtools.next_turn(demo).budget
    assert budget.income - budget.upkeep == -4
    assert budget.turns_to_empty == turns
    assert first_turn_with(demo, "sells") == turns


def test_the_suggested_tax_rate_is_the_lowest_that_stops_the_fall(demo):
    assert civtools.next_turn(demo).budget.remedy == "Set taxes to 80% and science to 20%"
    demo.human.tax_rate, demo.human.science_rate = 7, 3
    assert civtools.next_turn(demo).budget.turns_to_empty
    demo.human.tax_rate, demo.human.science_rate = 8, 2
    assert civtools.next_turn(demo).budget.turns_to_empty is None


def test_the_remedy_includes_ending_disorder_if_taxes_alone_are_not_enough(demo):
    budget = civtools.next_turn(patch(demo, ["Rome.size=12"]).after).budget
    assert budget.remedy.startswith("End the civil disorder, and set taxes to")
