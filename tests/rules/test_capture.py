"""Each step of a capture, on both sides of its boundaries."""

import pytest

from civsamples.demo import start_civ
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Advance, Building, Government, Terrain
from civtools.rules import events
from civtools.rules.attack_setup import set_up_attack
from civtools.rules.capture import capture, plunder_amount, spared_buildings
from civtools.rules.simulation import Simulation
from tests.rules.scenes import ROW, game, names, take
from tests.support import put_unit

ROMANS, BABYLONIANS, EGYPTIANS = 1, 2, 4


def with_attacker(slot, kind="Legion", places=ROW):
    save = game(places)
    civ = start_civ(save, slot) if slot == EGYPTIANS else save.civs[slot]
    put_unit(civ, kind, 30, 30)
    return save


def without_free_slots(save):
    for civ in save.civs.nations:
        civ.unit_count = 1
    return save


def test_a_city_that_is_not_the_capital_starts_no_civil_war():
    assert take(game(), "C1").split is None


def test_the_players_attack_resets_the_losers_audience():
    save = game()
    take(save, "C1")
    assert save.civs[BABYLONIANS].last_audience == -2


def test_an_attack_on_the_player_resets_the_attackers_audience():
    save = with_attacker(BABYLONIANS)
    take(save, "Rome", BABYLONIANS)
    assert save.civs[BABYLONIANS].last_audience == -1


def test_a_failed_civil_war_orders_a_palace():
    save = without_free_slots(game(ROW[:4]))
    assert take(save).first(events.PalaceOrdered).city.name == "C2"
    assert save.cities["C2"].production == -Building.PALACE


def test_a_successful_civil_war_orders_no_palace():
    assert take(game()).first(events.PalaceOrdered) is None


def test_a_failed_civil_war_without_another_city_is_undefined():
    assert take(without_free_slots(game(ROW[:1]))).first(events.Undefined) == (
        "no-capital",
        "The Babylonians have no other city to build a Palace in",
        "units_lost is not changed",
        "a stray write makes units_lost count every removed unit until the next fight",
    )


@pytest.mark.parametrize(("city", "is_scrapped"), [("C0", True), ("C1", False)])
def test_the_spaceship_is_lost_with_the_capital(city, is_scrapped):
    save = game()
    save.game.spaceship_flags.bits = 1 << BABYLONIANS
    assert bool(take(save, city).first(events.SpaceshipScrapped)) == is_scrapped


@pytest.mark.parametrize(
    ("treasury", "population", "size", "gold"),
    [
        (1000, 9, 2, 200),
        (1000, 0, 1, 1000),
        (15999, 8, 2, 3555),
        (16000, 8, 2, 3554),
        (32000 // 3, 6, 3, 4569),
        (30000, 0, 3, 24464),
        (30000, 0, 2, 0),
        (100, 0, 5, 100),
        (-50, 9, 2, -50),
    ],
)
def test_plunder_rounds_and_wraps_as_in_the_game(treasury, population, size, gold):
    save = game()
    loser, city = save.civs[BABYLONIANS], save.cities["C1"]
    loser.treasury, loser.population, city.size = treasury, population, size
    assert plunder_amount(city, loser) == gold


@pytest.mark.parametrize(
    ("population", "size", "cause"),
    [(-1, 2, "the Babylonians' population is -1"), (10, 0, "C1 has size 0")],
)
def test_plunder_that_divides_by_zero_is_refused(population, size, cause):
    save = game()
    save.civs[BABYLONIANS].population, save.cities["C1"].size = population, size
    with pytest.raises(CivError) as error:
        take(save, "C1")
    assert str(error.value) == f"the game would crash here: {cause}, so the plunder divides by zero"


@pytest.mark.parametrize(("attacker", "gain"), [(EGYPTIANS, 200), (tables.BARBARIANS, 0)])
def test_the_attacker_gains_the_plunder_unless_barbarian(attacker, gain):
    save = with_attacker(attacker)
    save.civs[BABYLONIANS].treasury = 1100
    assert take(save, "C1", attacker).first(events.Plundered).gold == 200
    assert save.civs[BABYLONIANS].treasury == 900
    assert save.civs[attacker].treasury == gain


@pytest.mark.parametrize(
    ("odd", "kept"), [(True, {3, 5, 9, 13, 15}), (False, {2, 6, 8, 10, 12, 14, 16})]
)
def test_half_of_the_first_16_buildings_survive(odd, kept):
    city = game().cities["C1"]
    city.buildings.become(list(Building))
    assert spared_buildings(city, odd) == kept


def test_a_captured_city_shrinks_and_is_reset():
    save = with_attacker(EGYPTIANS)
    city = save.cities["C1"]
    flags = ("disorder", "auto_build", "celebrating", "garrison_flag", "advance_stolen")
    for flag in flags:
        setattr(city, flag, True)
    city.shields = 9
    city.buildings.become([Building.BARRACKS, Building.GRANARY])
    assert take(save, "C1", EGYPTIANS).first(events.Sacked).buildings_lost == ["Barracks"]
    assert city.owner == EGYPTIANS
    assert city.size == 1
    assert city.shields == 0
    assert [flag for flag in flags if getattr(city, flag)] == []


def test_a_city_of_size_1_is_destroyed():
    save = game(size=1)
    city = save.cities["C1"]
    result = take(save, "C1")
    assert result.first(events.Razed).city.name == "C1"
    assert city.size == 0
    assert result.first(events.Disorder) is None
    assert save.history[-1].fields().civ == 0xFF


@pytest.mark.parametrize(
    ("attacker", "unit", "size"),
    [
        (tables.BARBARIANS, "Cavalry", 0),
        (tables.BARBARIANS, "Legion", 1),
        (EGYPTIANS, "Cavalry", 1),
    ],
)
def test_barbarians_with_an_attack_of_2_destroy_any_city(attacker, unit, size):
    save = with_attacker(attacker, unit)
    city = save.cities["C1"]
    take(save, "C1", attacker)
    assert city.size == size


def test_the_attacker_claims_20_of_the_21_tiles():
    save = game()
    take(save, "C1")
    area = save.cities["C1"].position.spiral(slice(21))
    assert [save.tiles[place].claim for place in area] == [ROMANS] * 20 + [BABYLONIANS]


@pytest.mark.parametrize(
    ("city", "attacker", "seen"), [("C1", ROMANS, 0), ("Rome", EGYPTIANS, 4), ("C1", EGYPTIANS, 9)]
)
def test_the_seen_size_changes_only_if_the_player_is_involved(city, attacker, seen):
    save = with_attacker(attacker)
    save.cities[city].size, save.cities[city].seen_size = 5, 9
    take(save, city, attacker)
    assert save.cities[city].seen_size == seen


def with_advances(save):
    for advance in (Advance.WRITING, Advance.MONARCHY):
        save.civs[BABYLONIANS].advances.add(advance)
    return save


@pytest.mark.parametrize(
    ("steal", "name", "was_chosen"), [(None, "Monarchy", False), (Advance.WRITING, "Writing", True)]
)
def test_the_attacker_takes_one_advance(steal, name, was_chosen):
    save = with_advances(game())
    taken = take(save, "C1", steal=steal).first(events.AdvanceTaken)
    assert taken.advance == name
    assert taken.was_chosen == was_chosen
    assert [tables.ADVANCES[each] for each in save.human.advances] == [name]


def test_there_may_be_no_advance_to_take():
    assert take(game(), "C1").first(events.AdvanceTaken).advance is None


def test_barbarians_take_no_advance():
    save = with_advances(with_attacker(tables.BARBARIANS))
    assert take(save, "C1", tables.BARBARIANS).first(events.AdvanceTaken) is None


@pytest.mark.parametrize(
    ("prepare", "available"), [(with_advances, "Monarchy, Writing"), (lambda save: save, "none")]
)
def test_an_advance_that_the_loser_lacks_is_refused(prepare, available):
    with pytest.raises(CivError) as error:
        take(prepare(game()), "C1", steal=Advance.POTTERY)
    assert str(error.value) == (
        f"the Romans cannot take Pottery from the Babylonians. Available advances: {available}"
    )


def test_only_the_units_that_the_city_supported_are_disbanded():
    save = game()
    put_unit(save.civs[BABYLONIANS], "Militia", 14, 14, home=save.cities["C1"].slot)
    put_unit(save.civs[BABYLONIANS], "Phalanx", 18, 14, home=save.cities["C2"].slot)
    assert names(take(save, "C1").first(events.UnitsDisbanded).units) == ["Militia"]


@pytest.mark.parametrize(
    ("attacker", "government", "disorder"),
    [
        (ROMANS, Government.COMMUNISM, True),
        (ROMANS, Government.REPUBLIC, False),
        (EGYPTIANS, Government.DESPOTISM, False),
    ],
)
def test_the_players_new_city_is_in_disorder_before_the_republic(attacker, government, disorder):
    save = with_attacker(attacker)
    save.civs[attacker].government = government
    assert bool(take(save, "C1", attacker).first(events.Disorder)) == disorder
    assert save.cities["C1"].disorder == disorder


@pytest.mark.parametrize(
    ("attacker", "size", "loser_count", "attacker_count"),
    [(EGYPTIANS, 2, -1, 1), (ROMANS, 2, -1, 0), (EGYPTIANS, 1, -1, 0)],
)
def test_a_unit_in_production_moves_to_a_computer_attacker(
    attacker, size, loser_count, attacker_count
):
    save = with_attacker(attacker)
    save.cities["C1"].production, save.cities["C1"].size = 0, size
    take(save, "C1", attacker)
    assert save.civs[BABYLONIANS].units_building[0] == loser_count
    assert save.civs[attacker].units_building[0] == attacker_count


def test_a_civ_is_destroyed_with_its_last_city():
    save = game(ROW[:1])
    save.civs[BABYLONIANS].city_count, save.game.turn = 1, 400
    put_unit(save.civs[BABYLONIANS], "Militia", 40, 40, home=-1)
    result = take(save)
    assert names(result.first(events.CivDestroyed).units) == ["Militia"]
    assert not result.first(events.Spawned).for_rebels
    assert BABYLONIANS not in save.tiles[40, 40].explored
    assert result.steps[-3:] == [("Destroyed",), ("Fresh start",), ("Looking around",)]


def test_the_player_is_not_destroyed_with_their_last_city():
    assert take(with_attacker(EGYPTIANS), "Rome", EGYPTIANS).first(events.CivDestroyed) is None


def test_the_attacker_reveals_the_tiles_around_the_city():
    save = with_attacker(EGYPTIANS)
    result = take(save, "C1", EGYPTIANS)
    assert result.first(events.Undefined) is None
    assert EGYPTIANS in save.tiles[15, 10].explored


def test_a_supported_unit_inside_a_surviving_city_is_not_disbanded():
    save = game()
    simulation, city = Simulation(save), save.cities["C1"]
    attacker = set_up_attack(simulation, city, save.human, None)
    inside = put_unit(save.civs[BABYLONIANS], "Militia", 14, 14, home=city.slot)
    inside.x, inside.y = city.position
    capture(simulation, city, attacker)
    assert inside.in_use


def test_a_new_tribe_that_removes_the_barbarian_attacker_is_undefined():
    save = with_attacker(tables.BARBARIANS, places=ROW[:1])
    save.civs[BABYLONIANS].city_count = 1
    for tile in save.tiles:
        if tile.position.distance(ROW[0]) > 5 and not (tile.city or tile.unit_flag):
            tile.terrain = Terrain.OCEAN
    assert take(save, by=tables.BARBARIANS).first(events.Undefined) == (
        "attacker-gone",
        "The attacking unit was removed during the capture",
        "it reveals nothing and leaves no flag",
        "it still reveals the tiles around the city, and leaves a unit flag on the city's tile",
    )


def test_each_step_is_marked():
    titles = [title for (title,) in take(game(), "C1").steps]
    assert titles == [
        "The attack",
        "Spaceship",
        "Capture",
        "Plunder",
        "Capture",
        "Advance",
        "Disbanded",
        "Capture",
        "Looking around",
    ]
