"""Each step of a civil war, on both sides of its boundaries."""

import pytest

from civsamples.demo import start_civ
from civtools.common.errors import CivError, OutOfRangeError
from civtools.model.ids import Advance, Building, Government
from civtools.rules import events
from civtools.rules.civil_war import _pick_farthest, plan_continent_split, rebel_slot, trigger
from civtools.rules.simulation import Simulation
from tests.rules.scenes import ROW, game, names, take
from tests.support import put_unit

CLUSTER = ((10, 10), (11, 10), (11, 11), (10, 11), (10, 9))


def conditions(city):
    return {each.name: (each.met, each.text) for each in trigger(city).conditions}


def fill_slots(save, *slots):
    for slot in slots:
        save.civs[slot].unit_count = 1


def with_continents(*continents):
    save = game()
    for city, continent in zip(save.civs[2].cities, continents, strict=True):
        city.tile.continent = continent
    return save


def test_step_1_all_conditions_are_met():
    assert conditions(game().cities["C0"]) == {
        "computer": (True, "the Babylonians are a computer civ"),
        "palace": (True, "their Palace is in C0"),
        "cities": (True, "they have 5 cities (5 needed)"),
        "rank": (True, "they outrank you (rank 7 to your 6)"),
    }


def test_step_1_the_player_never_splits():
    assert conditions(game().cities["Rome"])["computer"] == (False, "your own civ never splits")


def test_step_1_needs_a_palace():
    expected = (False, "C1 has no Palace, so it is not their capital")
    assert conditions(game().cities["C1"])["palace"] == expected


@pytest.mark.parametrize(
    ("owned", "stored", "expected"),
    [
        (4, 4, (False, "they have only 4 cities (5 needed)")),
        (5, 4, (False, "their stored city count is 4 (5 needed; they own 5)")),
        (4, 5, (True, "their stored city count is 5 (5 needed; they own 4)")),
    ],
)
def test_step_1_uses_the_stored_city_count(owned, stored, expected):
    save = game(ROW[:owned])
    save.civs[2].city_count = stored
    assert conditions(save.cities["C0"])["cities"] == expected


def test_step_1_an_equal_rank_is_not_enough():
    save = game()
    save.human.rank = 7
    expected = (False, "they do not outrank you (rank 7 to your 7)")
    assert conditions(save.cities["C0"])["rank"] == expected


@pytest.mark.parametrize(("cities", "units", "slot"), [(0, 0, 3), (1, 0, 4), (0, 1, 4), (-1, 0, 4)])
def test_step_2_takes_the_first_slot_without_cities_or_units(cities, units, slot):
    save = game()
    save.civs[3].city_count, save.civs[3].unit_count = cities, units
    found = rebel_slot(save)
    assert found.civ.slot == slot
    assert [each.civ.slot for each in found.passed_over] == list(range(1, slot))


def test_step_2_fails_without_a_free_slot():
    save = game()
    fill_slots(save, 3, 4, 5, 6, 7)
    war = take(save)
    assert war.split == "failed"
    assert war.first(events.RebelSlot).civ is None


def test_step_2_refuses_a_computer_attacker_in_the_rebel_slot():
    save = game()
    put_unit(start_civ(save, 3), "Legion", 11, 10)
    with pytest.raises(CivError) as error:
        take(save, by=3)
    assert error.value.code == "stale-counters"
    assert error.value.cause == (
        "the attacking Germans would become the rebels, because their stored counters are 0. "
        "This cannot happen in the game, which updates a computer civ's counters before it moves"
    )


def test_step_2_the_attacking_player_can_become_the_rebels():
    save = game()
    save.human.city_count = save.human.unit_count = 0
    assert take(save).first(events.TribeChosen).rebels.slot == 1


def test_step_3_sums_city_sizes_by_continent():
    sums = take(with_continents(2, 15, 1, 2, 2)).first(events.ContinentSums)
    assert list(sums.population.items()) == [(1, 2), (2, 6), (15, 2)]
    assert sums.home_continent == 2


def test_step_3_refuses_continent_16():
    with pytest.raises(OutOfRangeError, match=r"^C1 has an invalid continent \(16\)$"):
        take(with_continents(1, 16, 1, 1, 1))


@pytest.mark.parametrize(("start_x", "capital"), [(0, "C0"), (10, "C2"), (14, "C3")])
def test_step_4_prefers_the_last_palace_in_the_start_column(start_x, capital):
    save = game(((10, 10), (10, 14), (10, 18), (14, 10), (18, 10)))
    for name in ("C1", "C2", "C3"):
        save.cities[name].buildings.add(Building.PALACE)
    save.civs[2].start_x = start_x
    assert take(save).first(events.ContinentSums).capital.name == capital


@pytest.mark.parametrize(("rules", "split"), [("game", "distance"), ("writeup", "failed")])
def test_step_5_restarts_a_living_civ_only_in_the_writeup(rules, split):
    save = game()
    start_civ(save, 3)
    save.game.turn = 400
    war = take(save, rules=rules)
    assert war.split == split
    assert war.first(events.Spawned).for_rebels
    assert save.civs[3].active == (split == "distance")


@pytest.mark.parametrize(
    ("slot", "opponents", "tribe", "reason"),
    [
        (4, 2, 4, "slot 4 was never used in this game of 3 civs"),
        (3, 6, 3, "the slot's last tribe has an odd number (3)"),
        (4, 6, 16, "the slot's last tribe has a number above 15 (16)"),
    ],
)
def test_step_6_a_random_tribe(slot, opponents, tribe, reason):
    save = game()
    fill_slots(save, *range(3, slot))
    save.game.opponents, save.civs[slot].tribe = opponents, tribe
    assert take(save).first(events.TribeChosen).reason == reason


@pytest.mark.parametrize(
    ("slot", "opponents", "before", "after"), [(4, 3, 4, 12), (4, 6, 12, 4), (7, 6, 15, 7)]
)
def test_step_6_otherwise_the_slot_gets_its_other_tribe(slot, opponents, before, after):
    save = game()
    fill_slots(save, *range(3, slot))
    save.game.opponents, save.civs[slot].tribe, save.civs[slot].name = opponents, before, "Old"
    chosen = take(save).first(events.TribeChosen)
    assert save.civs[slot].tribe == after
    assert chosen.options == [save.civs[slot].name]
    assert chosen.reason == "the slot last held the Old"


@pytest.mark.parametrize(("first", "name"), [(True, "Germans"), (False, "French")])
def test_step_6_only_the_second_tribe_sets_the_mask(first, name):
    save = game()
    chosen = take(save, first_tribe=first).first(events.TribeChosen)
    assert chosen.options == ["Germans", "French"]
    assert save.civs[3].name == name
    assert (3 in save.game.tribe_mask) != first


@pytest.mark.parametrize(("total", "half"), [(101, 50), (-101, -50)])
def test_steps_8_and_9_round_toward_zero(total, half):
    save = game()
    save.civs[2].treasury = save.civs[2].military_power = total
    war = take(save)
    assert save.civs[3].treasury == half
    assert war.first(events.Plundered).treasury == total - half
    assert save.civs[3].military_power == half
    assert save.civs[2].military_power == total
    assert war.first(events.GoldShared).treasury == total


def test_steps_10_to_12_copy_research_and_government():
    save = game()
    loyalists, rebels = save.civs[2], save.civs[3]
    loyalists.bulbs, loyalists.advance_count, loyalists.government = 12, 34, Government.MONARCHY
    loyalists.advances.add(Advance.WRITING)
    war = take(save)
    assert rebels.bulbs == 12
    assert rebels.advance_count == 34
    assert rebels.government == Government.MONARCHY
    assert rebels.knows(Advance.WRITING)
    assert war.first(events.Inherited).advances == 1


@pytest.mark.parametrize(("rules", "rebels", "loyalists"), [("game", 9, 1), ("writeup", 1, 9)])
def test_steps_13_to_15_start_a_vendetta(rules, rebels, loyalists):
    save = game()
    take(save, rules=rules)
    assert save.civs[3].last_audience == save.game.turn - 8
    assert save.civs[3].diplomacy[2].bits == rebels
    assert save.civs[2].diplomacy[3].bits == loyalists


@pytest.mark.parametrize(
    ("sizes", "home", "expected"),
    [
        pytest.param({1: 4, 2: 3, 3: 1}, 1, ([2, 3], [1], 4, 4), id="rebels behind"),
        pytest.param({1: 4, 2: 4, 3: 1}, 1, ([2, 3], [1], 4, 5), id="tied"),
        pytest.param({1: 4, 2: 5, 3: 1}, 1, ([2], [1, 3], 5, 5), id="rebels ahead"),
        pytest.param({3: 1, 2: 5, 1: 0, 4: 4}, 4, ([2], [4, 3], 5, 5), id="unsorted, one empty"),
    ],
)
def test_step_16_a_continent_stays_only_if_the_rebels_are_ahead(sizes, home, expected):
    assert plan_continent_split(sizes, home) == expected


@pytest.mark.parametrize(("rebel", "taken"), [(5, False), (6, True), (10, True), (11, False)])
def test_step_17_the_rebels_need_over_half_and_at_most_as_many(rebel, taken):
    assert plan_continent_split({1: 10, 2: rebel}, 1).taken == taken


@pytest.mark.parametrize(
    ("population", "cities", "repeats"),
    [
        (0, [], 0),
        (2, ["C4"], 0),
        (6, ["C4"], 0),
        (7, ["C4", "C3"], 0),
        (24, ["C4", "C3", "C2", "C1"], 0),
        (25, ["C4", "C3", "C2", "C1"], 1),
    ],
)
def test_step_17_the_farthest_cities_go_until_they_hold_a_third(population, cities, repeats):
    save = game()
    save.civs[2].population = population
    handed = take(save).first(events.CitiesHandedOver)
    moved = 2 * (len(cities) + repeats)
    assert names(handed.cities) == cities
    assert handed.repeated_picks == repeats
    assert handed.moved == moved
    assert save.civs[3].population == moved
    assert save.civs[2].population == population - moved


def test_step_17_a_distance_of_2_is_far_enough():
    save = game((*CLUSTER[:4], (12, 10)), size=1)
    take(save)
    assert names(save.civs[3].cities) == ["C4"]


def test_step_17_without_a_far_city_is_undefined():
    assert take(game(CLUSTER)).first(events.Undefined) == (
        "no-far-city",
        "No city is more than 1 tile from C0",
        "no city changes sides",
        "an arbitrary city of any civ goes to the rebels, most often the one in slot 0, "
        "and the game may hang",
    )


def test_step_17_passes_an_empty_city_once():
    save = game()
    save.cities["C4"].size = 0
    assert names(take(save).first(events.CitiesHandedOver).cities) == ["C4", "C3", "C2"]


@pytest.mark.parametrize(("size", "population"), [(0, 10), (2, 32767)])
def test_step_17_refuses_an_endless_loop(size, population):
    save = game(ROW[:2])
    save.cities["C1"].size, save.civs[2].population = size, population
    with pytest.raises(OutOfRangeError, match=r"^the game would loop forever .* C1$"):
        take(save)


def pick_farthest(sizes, population):
    """Run step 17 alone on equally distant cities, as transferring 65,536 picks is slow."""
    save = game(ROW[:1])
    for city, size in zip(list(save.cities.slots())[2:], sizes, strict=False):
        city.status, city.owner, city.position, city.size = 0, 2, (40, 10), size
    save.civs[2].population = population
    return _pick_farthest(Simulation(save), save.civs[2], save.cities[1])


def test_step_17_allows_65536_picks():
    assert len(pick_farthest([100, 77, *[0] * 98, 111], 32767)) == 65536


@pytest.mark.parametrize(
    ("sizes", "population"),
    [
        pytest.param([66, *[0] * 99, 111], 32767, id="65,537 picks"),
        pytest.param([-128] * 85, 10, id="one repeat of a negative size"),
    ],
)
def test_step_17_refuses_at_once_beyond_its_limits(sizes, population):
    with pytest.raises(OutOfRangeError, match="loop forever"):
        pick_farthest(sizes, population)


def test_step_18_transfers_whole_continents():
    save = with_continents(1, 2, 1, 3, 1)
    war = take(save)
    assert war.split == "continents"
    assert names(save.civs[3].cities) == ["C1", "C3"]
    assert ("Cities", 16, 18) in war.steps


def test_steps_20_and_21_choose_the_central_cities():
    save = game()
    save.civs[2].population = 2
    war = take(save)
    capitals = [each for each in war.events if isinstance(each, events.NewCapital)]
    assert [(each.city.name, each.of_rebels) for each in capitals] == [("C4", True), ("C2", False)]
    assert names(save.civs[2].capitals) == ["C2"]


def test_step_20_without_a_city_is_undefined():
    save = game()
    save.civs[2].population = 0
    assert take(save).first(events.Undefined) == (
        "no-capital",
        "The Germans have no city to make their capital",
        "start_x is unchanged",
        "they get no Palace, and their start_x becomes 0",
    )


def test_each_step_is_marked_with_its_numbers():
    assert take(game()).steps[1:11] == [
        ("Fresh start", 5),
        ("Tribe", 5, 6, 7),
        ("Gold", 8, 9),
        ("Knowledge", 10, 11, 12),
        ("Vendetta", 13, 14, 15),
        ("Cities", 16, 17),
        ("Units", 19),
        ("Capital", 20),
        ("Capital", 21),
        ("Capital", 22),
    ]
