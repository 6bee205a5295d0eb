"""Patches that imply a larger edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civtools import CivError, check, get, patch
from civtools.model import tables
from civtools.model.geometry import CITY_AREA
from tests.editing.patch.test_patch import edited
from tests.support import DEMO, arena, needs_shared, put_unit, real


def test_a_given_city_keeps_its_defenders_and_loses_its_palace(demo):
    after = edited(demo, "cities.Athens.owner=Romans")
    athens = after.cities["Athens"]
    assert athens.owner == 1
    assert athens.tile.occupier_slot == 1
    assert not athens.has_palace
    (defender,) = after.human.units.at(athens.position)
    assert defender.title == "Phalanx"
    assert defender.fortified
    assert defender.home == athens.slot
    assert len(after.civs["Greeks"].capitals) == 1
    assert len(after.units) == len(demo.units)
    assert athens.slot not in {unit.home for unit in after.civs["Greeks"].units}
    assert after.human.city_count == 5
    assert after.civs["Greeks"].city_count == 7


def test_a_stale_counter_stays_exactly_as_stale(demo):
    demo.civs["Greeks"].city_count = 20
    assert edited(demo, "cities.Sparta.owner=Romans").civs["Greeks"].city_count == 19


def test_the_palace_moves(demo):
    greeks = edited(demo, "cities.Sparta.buildings.Palace=true").civs["Greeks"]
    assert [city.name for city in greeks.capitals] == ["Sparta"]
    assert greeks.start_x == 53


def test_x_and_y_make_one_move(demo):
    after = edited(demo, "civs.1.units.4.x=12", "civs.1.units.4.y=12")
    assert after.human.units[4].position == (12, 12)
    assert after.tiles[12, 12].unit_flag
    assert after.human.units[5].next == -1
    assert after.tiles[12, 22].occupier == demo.tiles[12, 22].occupier


def test_cargo_goes_with_its_ship():
    save = arena()
    put_unit(save.human, "Trireme", 60, 10)
    save = edited(save, "civs.1.units.0.position=60,10", "civs.1.units.1.position=65,20")
    assert [unit.position for unit in save.human.units] == [(65, 20)] * 2
    with pytest.raises(CivError, match="no room for the cargo"):
        edited(save, "civs.1.units.1.type=Ironclad")
    assert len(edited(save, "civs.1.units.1.type=none").human.units) == 0


def test_an_off_map_unit_can_be_moved_back_or_removed(demo):
    demo.human.units[6].x = demo.human.units[6].y = 200
    findings = check(edited(demo, "civs.1.units.6.position=21,17"))
    assert [finding for finding in findings if finding.severity != "note"] == []
    assert not edited(demo, "civs.1.units.6.type=none").human.units[6].in_use


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("civs.1.units.0.position=0,25", "ocean"),
        ("civs.1.units.0.position=24,23", "foreign city"),
        ("civs.1.units.0.position=26,25", "units of the Greeks"),
        ("civs.1.units.new=Trireme@21,20", "needs ocean"),
        ("civs.3.units.new=Legion@21,20", "not in the game"),
        ("tiles.18,20.terrain=Ocean", "occupied by Rome"),
        ("tiles.38,22.terrain=Plains", "Trireme"),
        ("civs.Romans.active=false", "human player's slot"),
        ("cities.Rhodes.owner=Barbarians", "Great Library"),
    ],
)
def test_edits_that_would_do_harm_are_refused(demo, edit, message):
    demo.wonders["Great Library"] = demo.cities["Rhodes"].slot
    with pytest.raises(CivError, match=message):
        edited(demo, edit)


def test_new_land_joins_a_continent_or_starts_one(demo):
    coast = next(
        t.position
        for t in demo.tiles
        if t.position.y == 25 and demo.tiles[t.position.x + 1, 25].terrain != 1
    )
    after = edited(demo, f"tiles.{coast}.terrain=Hills", "tiles.0,30.terrain=Hills")
    continent = demo.cities["Rome"].tile.continent
    assert after.tiles[coast].continent == continent
    assert after.game.continent_size[continent] == demo.game.continent_size[continent] + 1
    assert after.game.continent_size[after.tiles[0, 30].continent] == 1


def test_improvements_replace_and_require_each_other(demo):
    edits = [f"tiles.19,21.{work}=true" for work in ("irrigation", "mine", "railroad", "pollution")]
    after = edited(demo, "tiles.19,21.terrain=Hills", *edits)
    assert civtools.get(after, "tiles.19,21.seen_works") == ["mine", "road"]
    assert after.game.polluted_tiles == 1


def test_a_shared_name_is_changed_for_one_city(demo):
    ur, uruk = demo.cities["Ur"], demo.cities["Uruk"]
    uruk.name_id = ur.name_id
    after = edited(demo, f"cities.{uruk.slot}.name=Eridu")
    assert after.cities[ur.slot].name == "Ur"
    assert after.cities[uruk.slot].name == "Eridu"


def test_the_old_humans_packed_defenders_become_units(demo):
    demo.cities["Rome"].garrison[0] = 2 | tables.GARRISON_VETERAN
    after = edited(demo, "game.human=Barbarians", "Ur.owner=Barbarians")
    assert [unit.veteran for unit in after.civs[1].units.at((18, 20))] == [False, True]
    assert after.game.human_mask.bits == 1
    assert list(after.cities["Rome"].garrison) == [255, 255]


def fill_unit_table(civ, leaving):
    while len(civ.units) < tables.USABLE_UNIT_SLOTS - leaving:
        put_unit(civ, "Militia", *civ.cities[0].position)


@pytest.mark.parametrize(
    "edit", ["civs.1.units.new=Legion@21,20", "cities.Sparta.owner=Romans", "game.human=Greeks"]
)
def test_no_edit_fills_a_unit_table(demo, edit):
    demo.cities["Rome"].garrison[0] = "Militia"
    fill_unit_table(demo.human, leaving=2)
    assert len(edited(demo, edit).civs[1].units) == tables.USABLE_UNIT_SLOTS - 1
    fill_unit_table(demo.human, leaving=1)
    with pytest.raises(CivError, match="fill the unit table"):
        edited(demo, edit)


def test_a_city_takes_its_owners_land_along_and_no_other(demo):
    sparta = demo.cities["Sparta"]
    area = sparta.position.around(CITY_AREA)
    demo.tiles[area[-1]].claim = 2
    after = edited(demo, "cities.Sparta.owner=Romans")
    assert [after.tiles[place].claim for place in area] == [1] * 20 + [2]
    assert after.cities["Rhodes"].tile.claim == 6
    assert all(1 in after.tiles[place].explored for place in sparta.position.around())


@pytest.mark.parametrize(
    ("edits", "ours", "theirs"),
    [
        (["contact=false"], [], []),
        (["peace=false"], ["contact"], ["contact"]),
        (["met=true", "peace=false"], ["contact", "met"], ["contact", "met"]),
        (["contact=false", "fought=true"], ["fought"], ["fought"]),
        (["contact=false", "fought=true", "fought=false"], [], ["fought"]),
        (["contact=false", "embassy=true"], ["embassy"], []),
    ],
)
def test_diplomacy_on_both_sides(demo, edits, ours, theirs):
    after = edited(demo, *(f"civs.Romans.diplomacy.Egyptians.{edit}" for edit in edits))
    assert civtools.get(after, "civs.Romans.diplomacy.Egyptians") == ours
    assert civtools.get(after, "civs.Egyptians.diplomacy.Romans") == theirs


def test_a_city_is_coastal_while_the_sea_touches_it(demo):
    assert not demo.cities["Rome"].coastal
    flooded = edited(demo, "tiles.19,21.terrain=Ocean")
    assert flooded.cities["Rome"].coastal
    assert not edited(flooded, "tiles.19,21.terrain=Plains").cities["Rome"].coastal


def changes(save, *edits):
    return {change.path: change.new for change in patch(save, edits).diff.changes}


def test_removing_improvements_restores_the_save(demo):
    after = edited(demo, "tiles.19,21.railroad=true", "tiles.19,21.pollution=true")
    assert after.tiles[19, 21].road
    assert after.tiles[19, 21].railroad
    assert edited(after, "tiles.19,21.road=false", "tiles.19,21.pollution=false") == demo


def test_a_tile_that_is_forgotten_leaves_the_humans_view(demo):
    assert edited(demo, "tiles.18,20.explored.human=false") == demo
    tile = edited(demo, "tiles.15,20.explored.human=false").tiles[15, 20]
    assert list(tile.explored) == []
    assert tile.minimap == 0
    assert tile.seen_works == 0
    assert changes(demo, "tiles.70,20.explored.4=true") == {"tiles.70,20.explored.Egyptians": True}


def test_unit_counts_follow_type_changes(demo):
    def tallies(*edits):
        civ = edited(demo, *edits).human
        return civ.units_active["Chariot"], civ.units_active["Cavalry"]

    assert tallies("human.units.6.type=Cavalry") == (0, 1)
    assert tallies("human.units.6.type=none") == (0, 0)
    assert edited(demo, "human.units.new=Cavalry@21,20").human.units[8].moves == 6


def test_a_unit_that_moves_drops_its_orders(demo):
    demo.human.units[0].goto_x, demo.human.units[0].work = 5, "road"
    unit = edited(demo, "human.units.0.position=19,20").human.units[0]
    assert not unit.fortified
    assert unit.work == 0
    assert unit.goto_x == tables.NO_ORDER


def test_a_ship_takes_no_more_than_it_has_room_for():
    save = edited(arena(), "human.units.new=Trireme@60,10", *["human.units.new=Legion@60,10"] * 2)
    for edit in ("human.units.new=Legion@60,10", "human.units.0.type=Sail", "tiles.9,10.terrain=1"):
        with pytest.raises(CivError, match=r"ocean|move it first"):
            edited(save, edit)
    assert edited(save, "human.units.2.type=Militia", "human.units.1.type=Sail") != save


def test_only_a_capital_moves_the_palace_and_units_move_home_nearby(demo):
    assert edited(demo, "cities.Sparta.owner=Barbarians").civs[6].capitals[0].name == "Athens"
    demo.cities["Rome"].garrison[0] = "Militia"
    demo.human.units[6].home = "Rome"
    after = edited(demo, "cities.Rome.owner=Greeks")
    assert after.cities[after.human.units[6].home].name == "Capua"
    assert len(after.civs[6].units.at((18, 20))) == 2


@pytest.mark.parametrize(
    ("damage", "repair", "wrong"),
    [
        ("game.active_mask.Greeks=false", "Greeks.active=true", "civs.3.active=true"),
        ("game.history_length=7", "game.history_length=6", "game.history_length=5"),
        ("tiles.18,20.city=false", "tiles.18,20.city=true", "tiles.18,21.city=true"),
        ("game.human_mask=0", "game.human_mask.1=true", "game.human_mask.2=true"),
        ("civs.1.tribe=3", "civs.1.tribe=1", "civs.1.tribe=none"),
        ("game.turn=1", "Rome.river=true", "history.0.kind=war"),
        ("game.turn=1", "civs.1.diplomacy.2.bit12=true", "tiles.18,20.occupier.slot=2"),
    ],
)
def test_a_linked_field_is_set_only_where_that_repairs_the_link(demo, damage, repair, wrong):
    save = patch(demo, [damage], raw=True).after
    assert edited(save, repair) != save
    with pytest.raises(CivError) as error:
        edited(save, wrong)
    assert error.value.code == "would-damage"


@needs_shared
def test_a_city_that_shrinks_keeps_its_workers():
    original = real("romans/CIVIL0.SVE")
    large = patch(original, ["Carthage.size=30"]).after
    city = patch(large, ["Carthage.size=10"]).after.cities["Carthage"]
    assert len(city.workers) == 11


@given(sizes=st.lists(st.integers(1, 62), min_size=2, max_size=3))
def test_the_workers_do_not_depend_on_earlier_sizes(sizes):
    original = civtools.load(DEMO)
    directly = patch(original, [f"Rome.size={sizes[-1]}"]).after.cities["Rome"]
    in_steps = patch(original, [f"Rome.size={size}" for size in sizes]).after.cities["Rome"]
    assert len(in_steps.workers) == len(directly.workers)


def test_a_size_that_the_game_cannot_hold_is_refused(demo):
    with pytest.raises(civtools.CivError, match=r"1\.\.62"):
        patch(demo, ["Rome.size=63"])


def test_a_ship_leaves_port_with_the_units_on_sentry_duty(demo):
    port = demo.cities["Ostia"].position
    sea = next(tile.position for tile in demo.tiles if tile.is_ocean)
    new = [f"human.units.new={kind}@{port}" for kind in ("Trireme", "Knights", "Diplomat")]
    save = patch(demo, [*new, "human.units.Knights.sentry=true"]).after
    result = patch(save, [f"human.units.Trireme.position={sea}"])
    assert sorted(unit.title for unit in result.after.human.units.at(sea)) == ["Knights", "Trireme"]
    assert result.remarks == [
        "The Trireme took 1 Knights aboard.",
        "The Trireme left 1 Diplomat in Ostia: only units on sentry duty board.",
    ]
    assert check(result.after).ok
    sunk = patch(result.after, ["human.units.Trireme.type=none"])
    assert sunk.remarks == ["Removed the Trireme's cargo: 1 Knights."]


def test_a_packed_defender_stays_packed_for_its_type_and_veteran_status(demo):
    demo.cities["Rome"].garrison = ["Phalanx", "Militia"]
    after = edited(demo, "Rome.garrison.1.veteran=true", "Rome.garrison.1.type=Legion")
    assert get(after, "Rome.garrison") == ["Phalanx", "veteran Legion"]


def test_a_packed_defender_becomes_a_unit_when_it_is_moved(demo):
    demo.cities["Rome"].garrison = ["Phalanx", "veteran Militia"]
    after = edited(demo, "Rome.garrison.1.position=19,19")
    (unit,) = after.human.units.at((19, 19))
    assert unit.title == "Militia"
    assert unit.veteran
    assert get(after, "Rome.garrison") == ["Phalanx", "none"]
    assert check(after).ok


def test_an_empty_place_in_the_garrison_has_no_fields(demo):
    with pytest.raises(CivError, match="Rome has no packed defender 0"):
        edited(demo, "Rome.garrison.0.veteran=true")
