"""Restoring from a save of an earlier turn."""

import random

import pytest

import civtools
from civtools import check, patch, repair
from civtools.validation.offsets import fields_at
from tests.support import (
    SHARED,
    changed_offsets,
    fill_sector,
    needs_shared,
    real,
    run,
)
from tests.validation.damage import damaged

SECTORS = range(74)


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("game", ["babylon", "romans"])
def test_every_field_that_an_earlier_save_does_not_restore_is_reported(game):
    original, earlier = real(f"{game}/CIVIL7.SVE"), real(f"{game}/CIVIL6.SVE")
    restored = 0
    for number in SECTORS:
        noise = random.Random(number).randbytes(512)
        result = repair(fill_sector(original.copy(), number, noise), earlier)
        wrong = fields_at(original, changed_offsets(original.sve, result.after.sve))
        assert set(wrong) <= set(result.lost), number
        assert result.damaged == bool(result.lost), number
        restored += not result.lost
    assert restored >= 25


@needs_shared
def test_a_partly_restored_sector_names_what_is_lost(here):
    original = real("babylon/CIVIL7.SVE")
    fill_sector(original.copy(), 5, bytes(512)).write("LOST.SVE", allow_damage=True)
    earlier = SHARED / "saves" / "babylon" / "CIVIL6.SVE"
    result = run("repair", "LOST.SVE", "--from", earlier, "-o", "OUT.SVE")
    assert result.exit_code == 1
    assert "Sector 5 of the SVE has lost continent_cities 3 to 7" in result.text
    wrong = changed_offsets(original.sve, civtools.load("OUT.SVE").sve)
    assert list(fields_at(original, wrong)) == ["continent_cities"]


@needs_shared
@pytest.mark.parametrize(
    ("field", "start", "size"),
    [("history", 100, 80), ("unit_types", 300, 80), ("city_names", 400, 80), ("human", 0, 6)],
)
def test_an_earlier_save_restores_what_cannot_have_changed(field, start, size):
    original = real("babylon/CIVIL7.SVE")
    broken, offset = original.copy(), original.edition.layout.members[field].offset + start
    broken.sve[offset : offset + size] = bytes(size) if start == 400 else b"\xee" * size
    assert repair(broken, real("babylon/CIVIL6.SVE")).after == original


def test_an_earlier_save_restores_overwritten_unit_types_whole(demo):
    later = patch(demo, ["game.turn+=5", "unit_types.Armor.attack=20"]).after
    table, rng = later.edition.layout.members["unit_types"], random.Random(3)
    for _ in range(20):
        broken, start = later.copy(), table.offset + rng.randrange(8 * table.field.item.size)
        broken.sve[start : start + 16] = rng.choice([rng.randbytes(16), b"\xff" * 16])
        assert repair(broken, demo).after == later, start


def test_an_earlier_save_puts_a_city_back_on_its_tile(demo):
    broken = damaged(demo, "cities.Ur.x=200 cities.Ur.y=200 cities.Kish.x=201")
    repaired = repair(broken, demo)
    assert repaired.after == demo
    document = repaired.to_json()
    assert len(document["mended"]) == len(repaired.mended)
    assert document["left"] == []
    assert len(document["changes"]) == 3


def test_an_earlier_save_restores_nothing_that_is_damaged_there_too(demo):
    earlier = damaged(demo, "unit_types.Phalanx.domain=77 unit_types.Phalanx.cost=1")
    broken = damaged(demo, "unit_types.Phalanx.domain=88")
    assert repair(broken, earlier).after == broken


def test_an_earlier_save_of_another_game_is_refused(demo):
    with pytest.raises(civtools.CivError, match="its map has a different seed") as caught:
        repair(demo, damaged(demo, "game.map_seed+=1"))
    assert caught.value.code == "bad-argument"


@pytest.mark.parametrize(
    "damage",
    [
        "tiles.0,25.terrain=Hills",
        "tiles.76,0:3,2.terrain=Grassland tiles.1,1.terrain=0",
        "tiles.18,20.terrain=Ocean",
        "game.difficulty=9 unit_types.Legion.domain=7",
        "Rome.x=99",
        "game.history.6=0 game.history.7=0",
        "game.continent_size.1=3",
    ],
)
def test_an_earlier_save_restores_what_play_never_changes(demo, damage):
    later = patch(demo, ["game.turn+=5", "tiles.20,22.terrain=Mountains", "human.gold=7"]).after
    assert repair(damaged(later, damage), demo).after == later


@pytest.mark.parametrize(
    ("edit", "cause"), [("map_seed=1", "another game"), ("turn=999", "not earlier")]
)
def test_only_an_earlier_save_of_the_same_game_is_accepted(demo, edit, cause):
    with pytest.raises(civtools.CivError, match=cause):
        repair(demo, damaged(demo, f"game.{edit}"))


@needs_shared
def test_real_damage_is_fully_reported_and_restored(tmp_path):
    broken, original = (SHARED / "damaged" / f"civil{number}.sve" for number in (3, 9))
    assert "tiles.0,0:17,4.terrain" in {finding.path for finding in check(broken)}
    assert repair(broken).diff.equal
    assert run("repair", broken, "--from", original, "-o", tmp_path / "OUT.SVE").exit_code == 0
    before, after, earlier = map(civtools.load, (broken, tmp_path / "OUT.SVE", original))
    assert after.sve == before.sve
    assert check(after).damaged == 0
    for tile in after.tiles:
        source = earlier if tile.position.x <= 17 and tile.position.y <= 4 else before
        assert tile.terrain == source.tiles[tile.position].terrain
