"""A repair finds the cause first, and never makes a damaged save look valid."""

import json
import random
import re

import pytest

import civtools
from civformats.editions import ENGLISH
from civtools import check, patch, repair
from civtools.editing.repair.repair import REPAIRABLE_CODES
from civtools.model.paths.tree import Root
from civtools.rules.stacks import stacks_of
from civtools.validation.codes import CODES
from tests.support import (
    DEMO,
    REAL_SAVES,
    SHARED,
    WORLDS,
    fill_sector,
    needs_shared,
    run,
)
from tests.validation.damage import codes, damaged, each_damage, foreign_map, swap_treasuries, zero

FOREIGN = SHARED / "foreign" / "CIVIL0.SVE"
ROMANS = pytest.param(
    SHARED / "saves" / "romans" / "CIVIL7.SVE", marks=[needs_shared, pytest.mark.slow]
)
SECTORS = range(74)


@pytest.mark.slow
@pytest.mark.parametrize("filling", ["zeros", "ones", "noise"])
@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_a_lost_sector_is_never_hidden(path, filling):
    original, rng, noticed = civtools.load(path), random.Random(filling), 0
    for number in SECTORS:
        data = {"zeros": bytes(512), "ones": b"\xff" * 512, "noise": rng.randbytes(512)}[filling]
        result = repair(fill_sector(original.copy(), number, data))
        has_error = any(finding.severity == "error" for finding, _ in result.left)
        assert result.after == result.before, number
        assert has_error or not result.left, number
        noticed += has_error
    assert noticed >= 55


def test_damage_outside_a_lost_sector_is_still_repaired(demo):
    lost = fill_sector(demo.copy(), 22, bytes(512))
    assert repair(damaged(lost, "game.human_mask=0")).after == lost


def test_remaining_damage_gives_status_1_and_suggests_another_save(here, demo):
    fill_sector(demo, 22, bytes(512)).write("LOST.SVE", allow_damage=True)
    result = run("repair", "LOST.SVE")
    assert result.exit_code == 1
    assert "--from" in result.text
    assert run("repair", "LOST.SVE", "--json").exit_code == 1
    assert run("repair", "LOST.SVE", "--from", "DEMO.SVE").exit_code == 0


@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_an_overwritten_owner_is_restored_or_left_alone(path):
    original, rng, restored = civtools.load(path), random.Random(5), 0
    for city in original.cities:
        wrong = rng.choice([slot for slot in (*range(8), 99, -1) if slot != city.owner])
        result = repair(damaged(original, f"cities.{city.slot}.owner={wrong}"))
        assert result.after == (result.before if result.left else original), (city, wrong)
        restored += not result.left
    assert restored >= 0.9 * len(original.cities)


@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_a_single_wrong_link_is_restored(path):
    original, rng = civtools.load(path), random.Random(7)
    stacked = [
        unit
        for civ in original.civs
        for each in stacks_of(civ).values()
        if each[1:]
        for unit in each
    ]
    for unit in rng.choices(stacked, k=25):
        broken = original.copy()
        wrong = rng.choice([-1, -7, unit.slot, rng.randrange(20), rng.randrange(128)])
        broken.civs[unit.civ.slot].units[unit.slot].next = wrong
        assert repair(broken).after == original, (unit, wrong)


@pytest.mark.parametrize(
    "damage",
    [
        "Rome.owner=Greeks",
        "Rome.owner=3",
        "Rome.x=19",
        "Rome.y=77",
        "tiles.18,20.city=false",
        "tiles.18,20.occupier.slot=Greeks",
        "tiles.18,20.occupier.unit_flag=false",
        "tiles.18,20.explored.Romans=false",
        "civs.0.tribe=0",
        "civs.2.tribe=0",
        "civs.3.tribe=0",
        "game.human=9",
        "game.history_length+=40",
    ],
)
def test_a_value_that_other_fields_confirm_is_restored(demo, damage):
    result = repair(damaged(demo, damage))
    assert result.after == demo
    assert result.left == []


@pytest.mark.parametrize(
    "damage",
    [
        "human.units.6.x=22",
        "human.units.6.position=23,22",
        "human.units.4.x=22",
        "human.units.6.type=-1",
        "Rome.owner=99 Rome.production=99",
        "Rome.owner=Greeks Rome.shields=20000",
        "human.units.4.next=-1 human.units.4.heading=99",
        "game.human=Greeks",
        "tiles.16,18:20,22.explored=0",
        "tiles.18,20.terrain=Forest",
    ],
)
def test_what_may_hide_more_damage_is_left(demo, damage):
    result = repair(damaged(demo, damage))
    assert result.after == result.before
    assert result.left


def test_a_log_whose_end_was_zeroed_is_not_cut(demo):
    for index in range(demo.history[-6].offset, demo.game.history_length):
        demo.game.history[index] = 0
    assert repair(demo).after == demo


def test_patch_takes_the_tribe_that_check_asks_for(demo):
    assert patch(damaged(demo, "civs.0.tribe=0"), ["civs.0.tribe=-1"]).after == demo


@needs_shared
def test_a_save_from_the_remake_is_identified_and_repaired_in_one_command(here):
    output = run("check", FOREIGN)
    assert "Another program wrote" in output.text
    assert len(output.stdout.splitlines()) < 20
    assert len(run("check", FOREIGN, "--all").stdout.splitlines()) > 300
    assert json.loads(run("repair", FOREIGN, "-o", "REPAIRED.SVE", "--json").stdout)["left"] == []
    repaired = civtools.load("REPAIRED.SVE")
    assert [civ.tribe for civ in repaired.civs] == [-1, 9, 2, 11, 12, 13, 14, 7]
    assert [finding.code for finding in check(repaired)] == ["other-writer"]


def test_of_several_slots_that_fit_a_city_on_the_map_none_is_revived(demo):
    twin, record = 40, demo.edition.layout.members["cities"]
    start, size = record.offset, record.field.item.size
    rhodes = start + size * demo.cities["Rhodes"].slot
    lost = damaged(demo, "Rhodes.status=255")
    lost.sve[start + size * twin : start + size * (twin + 1)] = lost.sve[rhodes : rhodes + size]
    assert repair(lost).after == lost


@pytest.mark.parametrize("damage", ["tiles.0,25.irrigation=true", "Rome.workers.20=false"])
def test_the_map_of_another_game_is_not_used_for_repairs(demo, damage):
    demo.pixels[:] = civtools.load(WORLDS[0]).pixels
    result = repair(damaged(demo, damage))
    assert result.after == result.before
    assert result.mended == []


@pytest.mark.slow
@each_damage
def test_repair_fixes_damage_or_says_why_not(demo, code, damage):
    save = damaged(demo, damage)
    result = repair(save)
    if code in REPAIRABLE_CODES and code != "tile-without-city":
        assert code in {finding.code for finding in result.mended} - codes(result.after)
    elif CODES[code][0] != "note":
        assert any(finding.code == code and reason for finding, reason in result.left)
    again = repair(result.after)
    assert again.mended == []
    assert again.after.sve == result.after.sve
    assert again.after.pixels == result.after.pixels


def test_repair_restores_the_original(demo):
    damage = (
        "civs.1.units.4.next=6 game.human_mask=9 tiles.23,22.occupier=0 game.history_length=4096"
    )
    assert civtools.diff(demo, repair(damaged(demo, damage)).after).equal


def test_repair_keeps_valid_log_entries_after_damaged_ones(demo):
    demo.game.history[6] = 0
    result = repair(demo)
    assert result.after.sve == demo.sve
    assert result.left[0][0].code == "history-broken"


def test_repair_leaves_a_foreign_map_alone(demo):
    foreign_map(demo)
    assert repair(demo).after.pixels == demo.pixels


@pytest.mark.parametrize("offset", [0, 6, 12, 100])
def test_repair_never_truncates_valid_log_entries(demo, offset):
    start = ENGLISH.layout.members["history"].offset + offset
    demo.sve[start : start + 2] = bytes(2)
    assert len(repair(demo).after.history_bytes) >= demo.game.history_length


def test_a_city_whose_slot_was_freed_is_restored_with_its_links(demo):
    demo.cities["Ur"].routes[0] = "Rhodes"
    broken = damaged(demo, "cities.Rhodes.status=255")
    assert repair(broken).after == demo
    assert repair(broken).left == []
    bare = civtools.Save(broken.sve)
    assert repair(bare).after == bare


@pytest.mark.parametrize("damage", ["civs.1.units.4.type=-1", "civs.1.units.4.x=200"])
def test_the_stack_of_a_lost_unit_is_not_relinked(demo, damage):
    broken = damaged(demo, damage)
    assert repair(broken).after == broken


# Fields that are derived from others, which a repair may therefore recompute.
DERIVED = re.compile(
    r"\.next$|\.workers\b|\.specialists|^tiles\.[\d,]+\.occupier\.|^game\.(human|active)_mask\."
)


@pytest.mark.slow
@pytest.mark.parametrize("path", [DEMO, WORLDS[1], *REAL_SAVES[::5]], ids=lambda path: path.stem)
def test_a_repair_never_destroys_valid_data(path):
    original, rng = repair(path).after, random.Random(path.name)
    root, log = Root(original), ENGLISH.layout.members["history"].offset
    records = [*root.child("cities").everything(False), *root.select(["civs", "*", "units", "*"])]
    spots = [range(log - 2, log), range(log, log + original.game.history_length + 1), range(16)]
    spots += [range(each.base, each.base + each.size) for each in rng.sample(records, 6)]
    for _ in range(25):
        save, start = original.copy(), rng.choice(rng.choice(spots))
        for offset in range(start, start + rng.choice((1, 1, 2, 5))):
            save.sve[offset] = rng.choice((0, 255, rng.randrange(256)))
        after = repair(save).after
        hit = {change.address for change in civtools.diff(original, save).changes}
        for change in civtools.diff(save, after).changes:
            is_log = change.path.startswith(("history.", "game.history"))
            was_hit = any(
                change.address[: len(each)] == each or each[: len(change.address)] == change.address
                for each in hit
            )
            assert is_log or was_hit or DERIVED.search(change.path), (start, change)
        intact = [e for e in original.history if e.data == save.history_bytes[e.offset : e.end]]
        assert all(entry.end <= len(after.history_bytes) for entry in intact), start


@pytest.mark.parametrize(
    "damage",
    [
        "tiles.0,25.terrain=Hills",
        "tiles.30,22:48,22.terrain=Plains",
        "tiles.19,21.terrain=Ocean tiles.19,20.mine=true",
        "Rome.size=9",
        "civs.1.tribe=9",
    ],
)
def test_repair_does_not_change_valid_fields_to_match_a_wrong_one(demo, damage):
    result = repair(damaged(demo, damage))
    assert result.after == result.before
    assert result.left


@pytest.mark.parametrize(
    "damage",
    [
        "cities.1.name_id=0",
        "Rome.workers.20=false",
        "Rome.workers.specialist_count=40",
        "tiles.18,20:19,21.continent=9",
        "game.tribe_mask.6=true civs.2.population=-1",
    ],
)
def test_a_field_with_only_one_correct_value_is_restored(demo, damage):
    assert repair(damaged(demo, damage)).after == demo


@pytest.mark.parametrize(
    "damage",
    [
        "game.turn=30454",
        "game.year=-30000",
        "Rome.size=0",
        "Rome.size=70",
        "Greeks.city_count=2000",
        zero("advances"),
        swap_treasuries,
    ],
)
def test_redundant_fields_restore_the_original_value(demo, damage):
    assert repair(damaged(demo.copy(), damage)).after == demo
