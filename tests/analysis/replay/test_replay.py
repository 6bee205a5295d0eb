"""Replays of purpose-built games, for what the reference cases do not cover."""

import pytest

import civtools
from civsamples.demo import found_city, start_civ
from civtools import CivError, replay
from civtools.model.geometry import Position
from civtools.model.ids import Wonder
from civtools.rules import events, stacks
from civtools.rules.arithmetic import RandomGenerator
from tests.support import DEMO, arena, events_of, put_unit

WRITING = 22


def undefined(result):
    return {event.case for event in events_of(result, events.Undefined)}


def test_the_sample_has_all_three_outcomes(demo):
    splits = [replay(demo, city).split for city in ("Athens", "Babylon", "Thebes")]
    assert splits == ["continents", "distance", None]
    assert demo.sve == DEMO.read_bytes()


def test_no_city_is_transferred_if_none_is_far_enough():
    result = replay(arena([(10, 10), (11, 10), (11, 11), (10, 11), (10, 9)]), "C0")
    assert result.split == "distance"
    assert result.after.civs[3].cities == []
    assert "no-far-city" in undefined(result)


def test_no_central_city_leaves_start_x_and_production():
    save = arena([(10, 10)])
    save.civs[2].city_count, save.civs[2].rank, save.civs[1].rank = 5, 7, 1
    save.civs[3].start_x = 44
    result = replay(save, "C0")
    assert "no-capital" in undefined(result)
    assert result.after.civs[3].start_x == 44
    assert result.after.civs[2].capitals == []
    for civ in save.civs.nations:
        civ.unit_count = 1
    failed = replay(save, "C0")
    assert failed.split == "failed"
    assert undefined(failed) == {"no-capital"}
    assert failed.after.cities[1].production == save.cities[1].production


def test_a_unit_with_no_slot_is_lost():
    save = arena()
    human = save.civs[1]
    for number in range(126):
        put_unit(human, "Settlers", 40 + number % 10, 30 + number // 10)
    human.unit_count = human.city_count = 0
    put_unit(save.civs[2], "Phalanx", 26, 10)
    result = replay(save, "C0")
    assert result.rebels == 1
    assert len(result.after.civs[1].units) == 127
    assert len(result.after.civs[2].units) == 0
    assert "no-unit-slot" in undefined(result)


@pytest.mark.parametrize("holder", ["destroyed", "barbarians", "Egyptians"])
def test_the_great_library(holder):
    save = arena()
    egyptians = start_civ(save, 4)
    library = found_city(egyptians, "Thebes", Position(40, 40), 3)
    library.owner = 0 if holder == "barbarians" else 4
    save.wonders[Wonder.GREAT_LIBRARY] = 128 if holder == "destroyed" else library.slot
    save.civs[2].advances.add(WRITING)
    result = replay(save, "C1")
    granted = [civ.slot for civ in result.after.civs if civ.advance_source[WRITING] == 0xFE]
    assert granted == ([4] if holder == "Egyptians" else [])
    assert undefined(result) == (set() if holder == "Egyptians" else {"library"})


def dying_civ(terrain=1):
    """Slot 2 has one city, and the only land that a new tribe can roll is near it."""
    save = arena([(10, 10)])
    for tile in save.tiles:
        if tile.position.distance((10, 10)) > 5 and not tile.city:
            tile.terrain = terrain
    return save


def test_a_respawn_can_remove_the_barbarian_attacker():
    save = dying_civ()
    put_unit(save.civs[0], "Legion", 11, 10)
    result = replay(save, "C0", "Barbarians")
    assert "attacker-gone" in undefined(result)
    assert result.after.civs[2].name == "Zulus"
    assert len(result.after.civs[0].units) == 0
    assert not result.after.tiles[10, 10].unit_flag


def test_a_new_tribe_does_not_start_on_a_hut():
    save = arena([(10, 10)])
    for tile in save.tiles:
        tile.claim = 15
    save.game.continent_sites[1] = 99
    site = events_of(replay(save, "C0", seed=7), events.Spawned)[0].site
    while not save.tiles[site].hut:
        save.game.map_seed += 1
    assert events_of(replay(save, "C0", seed=7), events.Spawned)[0].site != site
    save.tiles[site].explored.add(0)
    assert events_of(replay(save, "C0", seed=7), events.Spawned)[0].site == site


def test_a_computer_attacker_in_the_rebel_slot_is_refused():
    save = arena()
    put_unit(start_civ(save, 3), "Legion", 11, 10)
    with pytest.raises(CivError, match="counters are 0"):
        replay(save, "C0", "Germans")
    assert replay(civtools.recount(save).after, "C0", "Germans").rebels == 4


def endless_stack(save):
    units = [put_unit(save.civs[2], "Militia", 12, 13, home=1) for _ in range(3)]
    for unit, following in zip(units, (1, 2, 1), strict=True):
        unit.next = following


def city_bit_without_city(save):
    save.tiles[11, 11].city = True


@pytest.mark.parametrize(
    "damage",
    [
        endless_stack,
        city_bit_without_city,
        lambda save: setattr(put_unit(save.civs[2], "Militia", 12, 13), "x", 200),
        lambda save: setattr(put_unit(save.civs[2], "Militia", 26, 10), "type", 99),
        lambda save: setattr(put_unit(save.civs[2], "Militia", 12, 13), "home", -7),
        lambda save: setattr(save.cities["C0"], "owner", 99),
        lambda save: setattr(save.cities["C0"], "production", 99),
        lambda save: setattr(save.game, "human", 9),
        lambda save: setattr(save.game, "history_length", -5),
    ],
)
def test_damage_that_the_capture_touches_is_refused(damage):
    save = arena()
    damage(save)
    with pytest.raises(CivError, match="the save is damaged"):
        replay(save, "C0", by=1)


def test_unrelated_damage_is_ignored():
    save = arena()
    stray = put_unit(save.civs[1], "Legion", 40, 40)
    stray.x = stray.y = 200
    put_unit(save.civs[1], "Legion", 41, 40).type = 99
    save.cities["Rome"].owner = 99
    save.tiles[50, 40].city = True
    assert replay(save, "C0").split == "distance"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"city": 99}, "slot 99 is free"),
        ({"city": "Rome"}, "belongs to the Romans"),
        ({"city": "Rome", "by": 2}, "no unit that can take a city"),
        ({"city": "C0", "unit": 5}, "no unit in slot 5"),
        ({"city": "C0", "unit": 1}, "cannot take a city"),
        ({"city": "C0", "steal": "Writing"}, "cannot take Writing"),
    ],
)
def test_refusals(arguments, message):
    save = arena()
    put_unit(save.civs[1], "Settlers", 9, 11)
    with pytest.raises(CivError, match=message):
        replay(save, **arguments)


def test_the_human_picks_the_advance_and_the_unit(demo):
    after = replay(demo, "Athens", steal="Writing", unit=6).after
    assert after.human.advance_source["Writing"] == 6
    assert after.human.units[6].position == after.cities["Athens"].position


def test_a_grant_at_turn_0_sets_the_bit_and_source_alone():
    save = arena()
    save.game.turn = 0
    save.civs[2].advances.add(WRITING)
    after = replay(save, "C1").after
    assert WRITING in after.human.advances
    assert after.human.advance_source[WRITING] == 2
    assert after.human.advance_count == 0
    assert after.game.discoverer[WRITING] == 0


def test_a_walk_stops_after_ten_visits():
    save = arena()
    ship = put_unit(save.civs[2], "Transport", 65, 10, home=save.cities["C1"].slot)
    for _ in range(12):
        put_unit(save.civs[2], "Militia", 65, 10, home=-1)
    assert len(list(stacks.walk_stack(ship))) == 10
    assert len(replay(save, "C1").after.civs[2].units) == 3


@pytest.mark.parametrize(("size", "closed"), [(33, True), (34, False)])
def test_a_lift_searches_31_steps(size, closed):
    civ = arena().civs[2]
    units = [put_unit(civ, "Militia", 30, 30) for _ in range(size)]
    stacks.link_stack(units)
    stacks.lift(units[0])
    assert units[-1].next == (1 if closed else 0)


def test_a_full_history_takes_no_entry():
    save = arena()
    save.game.history_length = 4090
    assert replay(save, "C1").after.game.history_length == 4090
    save.game.history_length = 4089
    assert replay(save, "C1").after.game.history_length == 4095


def test_the_random_generator_matches_microsoft_c():
    rng = RandomGenerator(1)
    assert [rng.roll(32768) for _ in range(3)] == [41, 18467, 6334]


def test_the_story_covers_each_side():
    assert replay(DEMO, "Athens").to_json()["story"] == (
        "The Romans take Athens. "
        "Civil war: the Germans break from the Greeks, split by continents. "
        "The Germans take Sparta, Rhodes, Miletos and Ephesos, with 240 gold and 7 units. "
        "The Germans hold a vendetta against the Greeks. "
        "The Greeks are left with 3 cities, ruled from Corinth. "
        "The Romans plunder 84 gold and learn Monarchy."
    )


def test_the_rebel_cities_and_the_plunder_are_attributes():
    war = replay(DEMO, "Athens")
    assert war.rebel_cities == ["Sparta", "Rhodes", "Miletos", "Ephesos"]
    assert war.plunder == war.after.human.treasury - war.before.human.treasury == 84


def test_with_several_captures_the_plunder_is_their_total():
    war = replay(DEMO, ["Thebes", "Athens"])
    assert [each.plunder for each in war.captures] == [35, 84]
    assert war.plunder == 119
    assert war.captures[0].rebel_cities == []
    assert war.rebel_cities == war.captures[1].rebel_cities


def test_results_are_not_tuples():
    war = replay(DEMO, "Athens")
    assert not isinstance(war, tuple)
    assert not isinstance(war.captures[0], tuple)
