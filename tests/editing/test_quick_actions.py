"""Everyday wishes, each in one command."""

import itertools
import random

import pytest

import civtools
from civtools import Advance, Building, CivError, Specialist, check, get, patch
from civtools.model.geometry import CITY_AREA
from civtools.model.prerequisites import lineage
from civtools.rules.economy.economy import Economy


def test_a_types_name_picks_its_units_and_its_packed_defenders(demo):
    demo.cities["Rome"].garrison = ["veteran Phalanx", "Militia"]
    phalanxes = get(demo, "human.units.Phalanx.type")
    after = patch(demo, ["human.units.Phalanx.type=Musketeers"]).after
    assert get(after, "human.units.Musketeers.type").keys() == phalanxes.keys()
    assert get(after, "Rome.garrison") == ["veteran Musketeers", "Militia"]
    assert get(after, "Greeks.units") == get(demo, "Greeks.units")
    with pytest.raises(CivError, match="matches nothing"):
        patch(demo, ["human.units.Armor.veteran=true"])


def test_land_is_what_a_civs_cities_can_work(demo):
    after = patch(demo, ["human.land.railroad=true"]).after
    near = {place for city in demo.human.cities for place in city.position.around(CITY_AREA)}
    land = {place for place in near if not demo.tiles[place].is_ocean}
    assert set(after.tiles.flagged("works2", "railroad")) == land


def test_tiles_that_cannot_take_a_value_are_counted_but_a_bad_value_is_refused(demo):
    edited = patch(demo, ["Rome.tiles.mine=true"])
    mines = list(get(edited.after, "Rome.tiles.mine").values())
    assert f"Passed over {mines.count(False)} of {len(mines)} tiles" in edited.remarks[0]
    with pytest.raises(CivError, match="true or false"):
        patch(demo, ["Rome.tiles.mine=perhaps"])


def test_grant_brings_the_prerequisites_and_a_patch_says_that_they_lack(demo):
    human = civtools.grant(demo, "human", "Automobile").after.human
    assert set(human.advances) == {*demo.human.advances, *lineage(Advance.AUTOMOBILE)}
    assert human.advance_count - len(human.advances) == demo.human.advance_count - len(
        demo.human.advances
    )
    (remark,) = patch(demo, ["human.advances.Automobile=true"]).remarks
    assert "get Automobile without its prerequisites" in remark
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
    assert (raced.wonders["Hoover Dam"], raced.cities["Athens"].production >= 0) == (
        ostia.slot,
        True,
    )
    armed = finished(demo, "Armor", "Ostia.buildings+=Barracks")
    (armor,) = armed.human.units.having("type", 11)
    assert (armor.position, armor.home, armor.veteran) == (ostia.position, ostia.slot, True)
    assert finished(demo, "Settlers", "Ostia.size=3").cities["Ostia"].size == 2
    assert finished(demo, "SS_Module").cities["Ostia"].shields == 320
    with pytest.raises(CivError, match="built already"):
        finished(demo, "Temple", "Ostia.buildings+=Temple", "Ostia.production=Temple")


def is_calm_without(save, tiles):
    city = save.copy().cities["Rome"]
    for tile in tiles:
        city.workers.discard(tile)
    city.specialist_count += len(tiles)
    return not Economy(city).figures.disorder


@pytest.mark.parametrize("seed", range(6))
def test_calm_takes_the_fewest_entertainers(demo, seed):
    dice = random.Random(seed)
    edits = [f"Rome.size={dice.randrange(9, 13)}", "game.difficulty=King", "Rome.disorder=true"]
    save = patch(demo, [*edits, "Rome.buildings=Palace", f"luxuries={dice.randrange(3)}"]).after
    after = civtools.calm(save, dice.choice(["Rome", "human"])).after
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
    assert (edited.diff.equal, edited.remarks) == (True, ["There is no disorder to end."])


def worked(save):
    return {tile.position for tile in civtools.city(save, "Rome").tiles if tile.worked}


def test_work_moves_a_citizen_and_the_specialists_follow(demo):
    tiles = civtools.city(demo, "Rome").tiles
    busy = next(tile.position for tile in tiles if tile.worked and not tile.is_centre)
    free = next(tile.position for tile in tiles if not tile.worked and not tile.obstacle)
    resting = civtools.work(demo, "Rome", busy, off=True).after
    assert worked(resting) == worked(demo) - {busy}
    assert Economy(resting.cities["Rome"]).staff.seats[-1] == Specialist.ENTERTAINER
    moved = civtools.work(resting, "Rome", free).after
    assert worked(moved) == worked(demo) - {busy} | {free}
    swapped = civtools.work(demo, "Rome", free).after
    assert (free in worked(swapped), len(worked(swapped))) == (True, len(worked(demo)))
    assert not check(resting).notable and not check(moved).notable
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
    assert upgraded.remarks == ["The Romans upgrade 5 Phalanx to Musketeers."]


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
