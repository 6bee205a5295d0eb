"""A repair finds the cause first, and never turns damage into a sound save."""

import json
import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import civtools
from civtools import check, patch, repair
from civtools.rules.stacks import stacks_of
from civtools.validation.offsets import fields_at
from tests.support import (
    DEMO,
    SHARED,
    WORLDS,
    changed_offsets,
    fill_sector,
    needs_shared,
    real,
    run,
    to_french,
)

FOREIGN = SHARED / "foreign" / "CIVIL0.SVE"
ROMANS = pytest.param(
    SHARED / "saves" / "romans" / "CIVIL7.SVE", marks=[needs_shared, pytest.mark.slow]
)
SECTORS = range(74)


def raw(save, edits):
    return patch(save, edits.split(), raw=True).after


def faults(save):
    return {finding.code for finding in check(save) if finding.severity != "note"}


@pytest.mark.slow
@pytest.mark.parametrize("filling", ["zeros", "ones", "noise"])
@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_a_lost_sector_comes_back_or_stays_an_error(path, filling):
    original, rng, noticed = civtools.load(path), random.Random(filling), 0
    for number in SECTORS:
        data = {"zeros": bytes(512), "ones": b"\xff" * 512, "noise": rng.randbytes(512)}[filling]
        result = repair(fill_sector(original.copy(), number, data))
        has_error = any(finding.severity == "error" for finding, _ in result.left)
        assert result.after == result.before, number
        assert has_error or not result.left, number
        noticed += has_error
    assert noticed >= 55


@pytest.mark.parametrize(
    ("number", "byte", "is_blank"),
    [(1, 0, False), (1, 255, True), (8, 0, False), (45, 255, False), (71, 255, False)]
    + [(number, 0, True) for number in (0, 10, 18, 43, 59, 71, 73)],
)
def test_a_blank_sector_is_normal_only_in_some_tables(demo, number, byte, is_blank):
    assert ("sector-blank" in faults(fill_sector(demo, number, bytes([byte]) * 512))) == is_blank


def test_the_french_layout_has_its_own_sectors(demo):
    (finding, *_) = check(fill_sector(to_french(demo), 22, bytes(512)))
    assert "the Barbarians' unit slots 107 to 127 and the Romans' unit slots 0 to 21" in str(
        finding
    )


@needs_shared
def test_a_zeroed_sector_is_told_as_one_cause(here):
    fill_sector(real("romans/CIVIL7.SVE"), 40, bytes(512)).write("LOST.SVE", allow_damage=True)
    output = run("check", "LOST.SVE")
    assert "(sector 40) are all 0x00" in output.text
    assert "the Indians' unit slots 0 to 26" in output.text
    assert (output.exit_code, len(output.stdout.splitlines()) < 16) == (1, True)
    assert "0 repaired" in run("repair", "LOST.SVE").text


def test_damage_beside_a_lost_sector_is_still_mended(demo):
    lost = fill_sector(demo.copy(), 22, bytes(512))
    assert repair(raw(lost, "game.human_mask=0")).after == lost


@pytest.mark.parametrize("number", [0, 11, 22, 45])
def test_a_copy_of_the_save_gives_a_lost_sector_back(demo, number):
    assert repair(fill_sector(demo.copy(), number, bytes(512)), demo).after == demo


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
    damaged, offset = original.copy(), original.edition.layout.members[field].offset + start
    damaged.sve[offset : offset + size] = bytes(size) if start == 400 else b"\xee" * size
    assert repair(damaged, real("babylon/CIVIL6.SVE")).after == original


def test_remaining_damage_gives_status_1_and_suggests_another_save(here, demo):
    fill_sector(demo, 22, bytes(512)).write("LOST.SVE", allow_damage=True)
    result = run("repair", "LOST.SVE")
    assert result.exit_code == 1
    assert "--from" in result.text
    assert run("repair", "LOST.SVE", "--json").exit_code == 1
    assert run("repair", "LOST.SVE", "--from", "DEMO.SVE").exit_code == 0


def test_a_copy_restores_a_blank_sector_that_check_cannot_see(demo):
    demo.game.power_graph[20][1] = 30
    damaged = fill_sector(demo.copy(), 6, bytes(512))
    assert not check(damaged).damaged
    result = repair(damaged, demo)
    assert result.after == demo
    assert not result.damaged


@needs_shared
def test_a_copy_is_restored_with_the_warnings_that_the_game_left_in_it():
    original = civtools.load(SHARED / "played" / "quirks" / "missing-flag-1.SVE")
    assert repair(raw(original, "wonders.Oracle=999"), original).after == original


@st.composite
def stray_bytes(draw, most):
    size = draw(st.sampled_from([1, 2, 4, 16, 80, 512, 1500]))
    rng = draw(st.randoms(use_true_random=True))
    start = rng.randrange(draw(st.sampled_from([16, most - size])))
    return start, draw(st.sampled_from([bytes(size), b"\xff" * size, rng.randbytes(size)]))


@settings(max_examples=15)
@given(damage=stray_bytes(most=37856))
def test_an_undamaged_copy_restores_any_damage_to_the_sve(damage):
    original, (start, data) = civtools.load(DEMO), damage
    damaged = original.copy()
    damaged.sve[start : start + len(data)] = data
    assume(check(damaged).damaged)
    result = repair(damaged, original)
    assert result.after.sve_bytes() == original.sve_bytes()
    assert not result.damaged


@settings(max_examples=15)
@given(damage=stray_bytes(most=DEMO.with_suffix(".MAP").stat().st_size))
def test_an_undamaged_copy_restores_any_damage_to_the_map(damage):
    original, (start, data) = civtools.load(DEMO), damage
    packed = bytearray(original.map_bytes())
    packed[start : start + len(data)] = data
    damaged = civtools.Save.from_bytes(original.sve_bytes(), bytes(packed))
    assume(check(damaged).damaged)
    assert repair(damaged, original).after.map_bytes() == original.map_bytes()


@pytest.mark.parametrize(
    "convert",
    [
        lambda data: data[:20_000],
        lambda data: data[:9000] + b"ab" + data[9000:],
        lambda data: data[:5] + data[7:] + b"\0\0",
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: bytes(byte & 0x7F for byte in data),
    ],
)
def test_an_undamaged_copy_restores_a_cut_shifted_or_converted_file(here, convert):
    (here / "DEMO.SVE").write_bytes(convert(DEMO.read_bytes()))
    assert run("repair", "DEMO.SVE", "--from", DEMO, "--in-place").exit_code == 0
    assert (here / "DEMO.SVE").read_bytes() == DEMO.read_bytes()
    assert (here / "DEMO.SVE.bak1").read_bytes() == convert(DEMO.read_bytes())


def test_an_unreadable_file_needs_a_copy(here):
    (here / "DEMO.SVE").write_bytes(DEMO.read_bytes()[:20_000])
    assert "name it with --from" in run("repair", "DEMO.SVE").stderr


def test_the_misread_fields_of_a_shifted_file_are_not_listed_as_changes(here):
    data = DEMO.read_bytes()
    (here / "DEMO.SVE").write_bytes(data[:3000] + b"\1\2" + data[3000:])
    text = run("repair", "DEMO.SVE", "--from", DEMO).text
    assert "The whole SVE was replaced" in text
    assert "->" not in text


def test_an_unreadable_file_is_not_replaced_with_another_game(here):
    (here / "DEMO.SVE").write_bytes(DEMO.read_bytes()[:20_000])
    assert run("repair", "DEMO.SVE", "--from", WORLDS[0]).exit_code == 2


@pytest.mark.parametrize(
    "edits",
    [
        ["human.gold=5000"],
        ["Rome.shields=30", "cities.Ur.name=Eridu"],
        ["human.units.new=Armor@Rome", "human.units.6.position=21,20"],
        ["tiles.*.explored.human=true"],
    ],
)
def test_edits_made_since_the_copy_are_kept(demo, edits):
    edited = patch(demo, edits).after
    result = repair(raw(edited, "wonders.Oracle=999 Greeks.units.0.type=99"), demo)
    assert result.after == edited
    assert result.notes[0].startswith("Kept ")


def test_an_earlier_save_restores_overwritten_unit_types_whole(demo):
    later = patch(demo, ["game.turn+=5", "unit_types.Armor.attack=20"]).after
    table, rng = later.edition.layout.members["unit_types"], random.Random(3)
    for _ in range(20):
        damaged, start = later.copy(), table.offset + rng.randrange(8 * table.field.item.size)
        damaged.sve[start : start + 16] = rng.choice([rng.randbytes(16), b"\xff" * 16])
        assert repair(damaged, demo).after == later, start


@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_an_overwritten_owner_comes_back_or_is_left(path):
    original, rng, restored = civtools.load(path), random.Random(5), 0
    for city in original.cities:
        wrong = rng.choice([slot for slot in (*range(8), 99, -1) if slot != city.owner])
        result = repair(raw(original, f"cities.{city.slot}.owner={wrong}"))
        assert result.after == (result.before if result.left else original), (city, wrong)
        restored += not result.left
    assert restored >= 0.9 * len(original.cities)


@pytest.mark.parametrize("path", [DEMO, ROMANS], ids=["sample", "romans"])
def test_a_single_wrong_link_comes_back(path):
    original, rng = civtools.load(path), random.Random(7)
    stacked = [
        unit
        for civ in original.civs
        for each in stacks_of(civ).values()
        if each[1:]
        for unit in each
    ]
    for unit in rng.choices(stacked, k=25):
        damaged = original.copy()
        wrong = rng.choice([-1, -7, unit.slot, rng.randrange(20), rng.randrange(128)])
        damaged.civs[unit.civ.slot].units[unit.slot].next = wrong
        assert repair(damaged).after == original, (unit, wrong)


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
def test_what_other_fields_point_to_comes_back(demo, damage):
    result = repair(raw(demo, damage))
    assert (result.after, result.left) == (demo, [])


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
    result = repair(raw(demo, damage))
    assert (result.after, bool(result.left)) == (result.before, True)


def test_a_log_whose_end_was_zeroed_is_not_cut(demo):
    for index in range(demo.history[-6].offset, demo.game.history_length):
        demo.game.history[index] = 0
    assert repair(demo).after == demo


def test_patch_takes_the_tribe_that_check_asks_for(demo):
    assert patch(raw(demo, "civs.0.tribe=0"), ["civs.0.tribe=-1"]).after == demo


@needs_shared
def test_a_remakes_save_is_named_and_mended_in_one_command(here):
    output = run("check", FOREIGN)
    assert ("Another program wrote" in output.text, len(output.stdout.splitlines()) < 20) == (
        True,
        True,
    )
    assert len(run("check", FOREIGN, "--all").stdout.splitlines()) > 300
    assert json.loads(run("repair", FOREIGN, "-o", "MENDED.SVE", "--json").stdout)["left"] == []
    mended = civtools.load("MENDED.SVE")
    assert [civ.tribe for civ in mended.civs] == [-1, 9, 2, 11, 12, 13, 14, 7]
    assert [finding.code for finding in check(mended)] == ["other-writer"]


def test_many_findings_of_one_kind_are_told_once(demo):
    lines = str(check(raw(demo, "tiles.*.occupier.unit_flag=false"))).splitlines()
    assert (len(lines), "more are of this kind" in lines[1]) == (3, True)


def test_of_several_slots_that_fit_a_city_on_the_map_none_is_revived(demo):
    twin, record = 40, demo.edition.layout.members["cities"]
    start, size = record.offset, record.field.item.size
    rhodes = start + size * demo.cities["Rhodes"].slot
    lost = raw(demo, "Rhodes.status=255")
    lost.sve[start + size * twin : start + size * (twin + 1)] = lost.sve[rhodes : rhodes + size]
    assert repair(lost).after == lost


@pytest.mark.parametrize("damage", ["tiles.0,25.irrigation=true", "Rome.workers.20=false"])
def test_nothing_is_mended_by_the_map_of_another_game(demo, damage):
    demo.pixels[:] = civtools.load(WORLDS[0]).pixels
    result = repair(raw(demo, damage))
    assert (result.after, result.mended) == (result.before, [])


def test_an_earlier_save_puts_a_city_back_on_its_tile(demo):
    damaged = raw(demo, "cities.Ur.x=200 cities.Ur.y=200 cities.Kish.x=201")
    repaired = repair(damaged, demo)
    assert repaired.after == demo
    document = repaired.to_json()
    assert (len(document["mended"]), document["left"]) == (len(repaired.mended), [])
    assert len(document["changes"]) == 3


def test_an_earlier_save_restores_nothing_that_is_damaged_there_too(demo):
    earlier = raw(demo, "unit_types.Phalanx.domain=77 unit_types.Phalanx.cost=1")
    damaged = raw(demo, "unit_types.Phalanx.domain=88")
    assert repair(damaged, earlier).after == damaged


def test_an_earlier_save_of_another_game_is_refused(demo):
    with pytest.raises(civtools.CivError, match="its map has another seed") as caught:
        repair(demo, raw(demo, "game.map_seed+=1"))
    assert caught.value.code == "bad-argument"
