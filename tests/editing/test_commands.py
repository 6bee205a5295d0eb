"""The larger edits."""

import itertools
import random
from functools import partial

import pytest

import civtools
from civtools import Advance, Building, CivError, Specialist, check, patch
from civtools.editing.tiles import IMPROVEMENTS
from civtools.model import tables
from civtools.model.prerequisites import with_prerequisites
from civtools.rules.economy.economy import Economy
from tests.support import DEMO, REAL_SAVES, WORLDS, assert_output, run, to_french


def edited(save, *edits):
    return patch(save, edits).after


def random_edit(save, rng):
    city, civ = rng.choice(list(save.cities)), rng.choice([c for c in save.civs if c.active])
    unit = rng.choice(save.units)
    near = rng.choice(rng.choice([unit, city]).position.around(slice(0, 25)))
    own_land = city.position.around(slice(0, 21))
    own = f"civs.{unit.civ.slot}.units.{unit.slot}"
    return rng.choice(
        [
            f"cities.{city.slot}.owner={civ.slot}",
            f"cities.{city.slot}.owner={civ.slot}",
            f"cities.{city.slot}.buildings.Palace=true",
            f"cities.{city.slot}.name=Town{rng.randrange(99)}",
            f"civs.{unit.civ.slot}.units.new={rng.randrange(28)}@{near}",
            f"{own}.position={near}",
            f"{own}.position={rng.choice(unit.position.around())}",
            f"{own}.type=none",
            f"{own}.type={rng.randrange(28)}",
            f"tiles.{near}.terrain={rng.choice([1, 1, *tables.TERRAIN])}",
            f"tiles.{near}.{rng.choice(IMPROVEMENTS)}={rng.random() < 0.7}",
            f"tiles.{near}.explored.human=true",
            f"civs.{civ.slot}.name=Folk{rng.randrange(99)}",
            f"civs.{civ.slot}.active=false",
            f"game.human={civ.slot}",
            f"tiles.{near}:{rng.choice(near.around())}.terrain={rng.choice([1, 10, 12])}",
            f"cities.{city.slot}.size={rng.randrange(1, 25)}",
            f"cities.{city.slot}.position={near}",
            f"civs.{civ.slot}.tribe={civ.tribe ^ 8}",
            f"civs.{civ.slot}.advances.{rng.randrange(67)}=true",
            partial(civtools.found_city, civ=civ.slot, place=near, size=rng.randrange(1, 9)),
            partial(civtools.remove_city, city=city.slot),
            partial(civtools.add_civ, tribe=rng.randrange(16), place=near),
            partial(civtools.complete_spaceship, civ=civ.slot),
            partial(civtools.grant, civ=civ.slot, advance=rng.randrange(72)),
            partial(civtools.finish, city=city.slot),
            partial(civtools.upgrade, civ=civ.slot),
            civtools.clean_pollution,
            partial(civtools.copy_land, first=own_land[8], last=own_land[4], to=near),
            partial(civtools.found_city, civ=civ.slot, place=near, buildings="Palace,Temple"),
            partial(
                civtools.add_unit, civ=civ.slot, unit_type=3, place=near, count=3, veteran=True
            ),
            partial(civtools.calm, subject=rng.choice([city, civ, "human"])),
            partial(civtools.work, city=city.slot, place=rng.choice(own_land), off=city.x % 2),
            f"cities.{city.slot}.production={rng.randrange(-45, 28)}",
            f"cities.{city.slot}.tiles.{rng.choice(IMPROVEMENTS)}={rng.random() < 0.7}",
            f"civs.{civ.slot}.land.{rng.choice(IMPROVEMENTS)}={rng.random() < 0.7}",
            f"civs.{unit.civ.slot}.units.{unit.type.name}.type={rng.randrange(28)}",
        ]
    )


def continents(save):
    return save.tiles.layer("continent")


def findings(save):
    """Return the findings of `check`, except the endings, which an edit reports in a remark."""
    endings = ("idle-civ", "never-ends", "game-ending")
    return {(finding.code, finding.path) for finding in check(save) if finding.code not in endings}


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", [DEMO, *WORLDS[:8], *REAL_SAVES[::2]], ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def test_check_finds_nothing_new_after_any_edit(path):
    save, rng, made = civtools.load(path), random.Random(path.name), 0
    save = civtools.survey(save).after
    known = findings(save)
    while made < 16 and save.cities and save.units:
        edit = random_edit(save, rng)
        try:
            save = edit(save).after if callable(edit) else edited(save, edit)
        except CivError:
            continue
        now = findings(save)
        assert now <= known, edit
        known, made = now, made + 1
    assert made
    assert continents(civtools.survey(save).after) == continents(save)


@pytest.mark.parametrize("heir", [None, "Chinese"])
def test_a_freed_slot_takes_the_next_rebels(demo, heir):
    after = civtools.free_slot(demo, "Babylonians", heir).after
    assert len(after.cities) == len(demo.cities) - (0 if heir else 6)
    assert check(after) == []
    assert civtools.replay(after, "Athens").rebels == 2


@pytest.mark.parametrize(
    ("command", "path", "value"),
    [
        ("give-city Sparta Romans", "cities.Sparta.owner", "Romans"),
        ("move-palace Sparta", "cities.Athens.buildings.Palace", False),
        ("add-unit Romans Legion 21,20", "civs.1.units.8.position", "21,20"),
        ("move-unit Romans 0 21,20", "tiles.21,20.occupier.unit_flag", True),
        ("remove-unit Romans 0", "tiles.18,20.occupier.unit_flag", False),
        ("reveal-map", "tiles.70,20.minimap", "land"),
        ("free-slot Egyptians --heir Romans", "cities.Giza.owner", "Romans"),
        ("seat-human Babylonians --redraw", "tiles.50,15.seen_works.city", True),
    ],
)
def test_edit_commands(here, command, path, value):
    name, *arguments = command.split()
    assert run("edit", name, "DEMO.SVE", *arguments, "-o", "OUT.SVE").exit_code == 0
    after = civtools.load("OUT.SVE")
    assert civtools.get(after, path) == value
    assert check(after) == []


def test_a_freed_slot_has_zero_counters(demo):
    civ = civtools.free_slot(demo, "Chinese").after.civs[5]
    assert civ.population == 0
    assert civ.military_power == 0
    assert civ.city_count == 0
    assert civ.unit_count == 0
    assert not any([*civ.units_active, *civ.units_building, *civ.continent_cities])


def test_playing_another_civ_has_no_remarks(demo):
    assert civtools.seat_human(demo, "Greeks").remarks == []


def test_grant_brings_the_prerequisites_and_a_patch_reports_missing_ones(demo):
    human = civtools.grant(demo, "human", "Automobile").after.human
    assert set(human.advances) == {*demo.human.advances, *with_prerequisites(Advance.AUTOMOBILE)}
    assert human.advance_count - len(human.advances) == demo.human.advance_count - len(
        demo.human.advances
    )
    (remark,) = patch(demo, ["human.advances.Automobile=true"]).remarks
    assert "now know Automobile without its prerequisites" in remark
    assert patch(demo, ["advances=all"]).remarks == []


def finished(save, product, *edits):
    return civtools.finish(
        patch(save, [f"Ostia.production={product}", *edits]).after, "Ostia"
    ).after


def test_finish_gives_the_city_what_it_builds(demo):
    ostia = demo.cities["Ostia"]
    assert Building.BANK in finished(demo, "Bank", "Ostia.shields=9").cities["Ostia"].buildings
    assert finished(demo, "Bank", "Ostia.shields=9").cities["Ostia"].shields == 0
    assert [city.name for city in finished(demo, "Palace").human.capitals] == ["Ostia"]
    raced = finished(demo, "Hoover_Dam", "Athens.production=Hoover_Dam")
    assert raced.wonders["Hoover Dam"] == ostia.slot
    assert raced.cities["Athens"].production >= 0
    armed = finished(demo, "Armor", "Ostia.buildings+=Barracks")
    (armor,) = armed.human.units.having("type", 11)
    assert armor.position == ostia.position
    assert armor.home == ostia.slot
    assert armor.veteran
    assert finished(demo, "Settlers", "Ostia.size=3").cities["Ostia"].size == 2
    assert finished(demo, "SS_Module").cities["Ostia"].shields == 320
    with pytest.raises(CivError, match="already built"):
        finished(demo, "Temple", "Ostia.buildings+=Temple", "Ostia.production=Temple")


def is_calm_without(save, tiles):
    city = save.copy().cities["Rome"]
    for tile in tiles:
        city.workers.discard(tile)
    city.specialist_count += len(tiles)
    return not Economy(city).figures.disorder


@pytest.mark.parametrize("seed", range(6))
def test_calm_takes_the_fewest_entertainers(demo, seed):
    rng = random.Random(seed)
    edits = [f"Rome.size={rng.randrange(9, 13)}", "game.difficulty=King", "Rome.disorder=true"]
    save = patch(demo, [*edits, "Rome.buildings=Palace", f"luxuries={rng.randrange(3)}"]).after
    after = civtools.calm(save, rng.choice(["Rome", "human"])).after
    rome = after.cities["Rome"]
    assert not (rome.disorder or Economy(rome).figures.disorder or check(after).damaged)
    added = rome.specialist_count - save.cities["Rome"].specialist_count
    workers = set(save.cities["Rome"].workers) - {20}
    assert added
    assert not any(
        is_calm_without(save, each) for each in itertools.combinations(workers, added - 1)
    )


def test_calm_changes_nothing_where_there_is_no_disorder(demo):
    edited = civtools.calm(demo, "Ostia")
    assert edited.diff.equal
    assert edited.remarks == ["There is no disorder to end."]


def worked(save):
    return {tile.position for tile in civtools.city(save, "Rome").tiles if tile.worked}


def test_work_moves_a_citizen_and_the_specialists_follow(demo):
    tiles = civtools.city(demo, "Rome").tiles
    busy = next(tile.position for tile in tiles if tile.worked and not tile.is_centre)
    free = next(tile.position for tile in tiles if not tile.worked and not tile.obstacle)
    resting = civtools.work(demo, "Rome", busy, off=True).after
    assert worked(resting) == worked(demo) - {busy}
    assert Economy(resting.cities["Rome"]).assignment.specialist_types[-1] == Specialist.ENTERTAINER
    moved = civtools.work(resting, "Rome", free).after
    assert worked(moved) == worked(demo) - {busy} | {free}
    swapped = civtools.work(demo, "Rome", free).after
    assert free in worked(swapped)
    assert len(worked(swapped)) == len(worked(demo))
    assert not check(resting).notable
    assert not check(moved).notable
    for place, cause in (("Rome", "Rome itself"), ("Athens", "not one of the 21 tiles")):
        with pytest.raises(CivError, match=cause):
            civtools.work(demo, "Rome", place, off=True)


def test_upgrading_goes_as_far_as_the_civ_knows(demo):
    demo.cities["Rome"].garrison[0] = 0x40 | civtools.UnitId.PHALANX
    armed = civtools.grant(demo, "human", "Gunpowder").after
    upgraded = civtools.upgrade(armed)
    titles = [unit.title for unit in upgraded.after.human.units]
    assert titles == [*["Musketeers"] * 4, "Legion", "Catapult", "Chariot", "Settlers"]
    assert upgraded.after.cities["Rome"].garrison[0] == 0x40 | civtools.UnitId.MUSKETEERS
    assert upgraded.remarks == ["The Romans upgraded 5 Phalanx to Musketeers."]


def test_all_pollution_is_cleaned(demo):
    dirty = civtools.patch(demo, ["tiles.19,19:20,19.pollution=true"]).after
    assert civtools.clean_pollution(dirty).after == demo


def test_land_is_copied_over_itself_and_across_the_date_line(demo):
    def ground(save, x, y):
        tiles = [save.tiles[(x + dx) % 80, y + dy] for dx in range(5) for dy in range(3)]
        return [(tile.terrain, tile.road) for tile in tiles]

    for x, y in ((78, 42), (13, 17)):
        assert ground(civtools.copy_land(demo, "12,17", "16,19", (x, y)).after, x, y) == ground(
            demo, 12, 17
        )


def test_a_city_with_buildings_and_several_veterans(demo):
    save = civtools.found_city(demo, "human", "20,16", buildings="Temple, city walls").after
    save = civtools.add_unit(save, "human", "Legion", "20,16", count=3, veteran=True).after
    assert set(save.cities.at((20, 16)).buildings) == {4, 8}
    assert [unit.veteran for unit in save.human.units.at((20, 16))] == [True] * 3


@pytest.mark.parametrize("government", ["Despotism", "Republic"])
def test_the_edits_of_each_cure_end_the_disorder(demo, government):
    tried = 0
    for size in range(5, 9):
        edits = [f"human.government={government}", f"Rome.size={size}", "Rome.buildings.Temple=no"]
        save = civtools.patch(demo, edits).after
        for cure in civtools.city(save, "Rome").cures_with_edits:
            cured = civtools.patch(save, cure.edits) if cure.edits else civtools.calm(save, "Rome")
            assert not civtools.city(cured.after, "Rome").figures.disorder, cure
            tried += 1
    assert tried > 4


@pytest.mark.parametrize(
    ("together", "apart"),
    [
        ("give-city Sparta Rhodes Romans", ["give-city Sparta Romans", "give-city Rhodes Romans"]),
        ("remove-city Giza,Ostia", ["remove-city Giza", "remove-city Ostia"]),
        ("finish Rome Ostia Rome", ["finish Rome", "finish Ostia"]),
        ("calm Rome Ostia", ["calm Rome", "calm Ostia"]),
        ("grant Romans Flight Religion", ["grant Romans Flight", "grant Romans Religion"]),
    ],
)
def test_an_edit_takes_several_cities_or_advances(here, together, apart):
    assert run("edit", "DEMO.SVE", *together.split(), "-o", "ALL.SVE").exit_code == 0
    for each in apart:
        assert run("edit", "DEMO.SVE", *each.split(), "--in-place").exit_code == 0
    assert not civtools.diff("DEMO.SVE", "ALL.SVE")


MOD = ["unit_types.Legion.attack=5", "unit_types.Legion.role=defend", "unit_types.3.name=Hastat"]


def test_resetting_the_unit_types_undoes_a_mod(demo):
    modded = civtools.patch(demo, MOD).after
    assert not civtools.diff(demo, civtools.reset_unit_types(modded).after)
    assert civtools.reset_unit_types(modded, keep_names=True).after.unit_types[3].name == "Hastat"


def test_resetting_the_unit_types_keeps_a_translation(demo):
    french = to_french(civtools.patch(demo, MOD).after)
    assert civtools.reset_unit_types(french).after.unit_types[3].name == "Hastat"


def test_unit_types_survive_a_spreadsheet(here, demo):
    civtools.patch(demo, MOD).after.write("MOD.SVE")
    run("inspect", "MOD.SVE", "unit_types", "-o", "units.csv")
    run("patch", "DEMO.SVE", "--from", "units.csv", "--in-place")
    assert not civtools.diff("DEMO.SVE", "MOD.SVE")
    assert_output("unit_types", "inspect MOD.SVE unit-types", "edit reset-unit-types MOD.SVE")
