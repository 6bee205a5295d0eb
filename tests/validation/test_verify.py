import json
import random
import re
import shutil
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civformats.editions import ENGLISH
from civformats.history import Kind
from civtools import check, get, patch, repair
from civtools.editing.repair.repair import REPAIRABLE_CODES
from civtools.model.paths.tree import Root
from civtools.rules.log import log
from civtools.validation.codes import CODES
from civtools.validation.world import verify_map
from tests.support import (
    DEMO,
    REAL_SAVES,
    SHARED,
    WORLDS,
    each_real_save,
    fill_sector,
    needs_shared,
    put_unit,
    real,
    run,
)


def fill_units(save):
    for number in range(127 - len(save.human.units)):
        put_unit(save.human, "Militia", 12 + number % 8, 17)


def fill_cities(save):
    for city in save.cities.slots():
        if not city.in_use:
            city.status, city.size, city.x, city.y = 0, 1, city.slot % 80, 47 + city.slot // 80
            city.tile.city = True


def fill_history(save):
    for index in range(4095):
        save.game.history[index] = b"\x20\x01\x12"[index % 3]
    save.game.history_length = 4095


def foreign_map(save):
    save.pixels[:] = civtools.load(WORLDS[0]).pixels


def destroy_twice(save):
    for _ in range(2):
        log(save, Kind.CIV_DESTROYED, civ=3, destroyer=1)


def insert_two_bytes(save):
    save.sve[:] = save.sve[:0x2000] + b"ab" + save.sve[0x2000:-2]


def convert_line_feeds(save):
    save.sve[:] = save.sve.replace(b"\n", b"\r")


def swap_treasuries(save):
    for civ in save.civs:
        civ.treasury = int.from_bytes(civ.treasury.to_bytes(2, "little"), "big", signed=True)


def zero(*fields):
    def damage(save):
        for name in fields:
            start, field, _ = ENGLISH.layout.members[name]
            save.sve[start : start + field.size] = bytes(field.size)

    return damage


DAMAGE = [
    ("bytes-shifted", insert_two_bytes),
    ("text-mode", convert_line_feeds),
    ("library-overflow", "civs.0.advance_source.Pottery=254"),
    ("destroyed-library", "wonders.Great_Library=destroyed"),
    ("turn-year", "game.turn=30454"),
    ("turn-year", "game.turn=-5"),
    ("turn-year", "game.year=-30000"),
    ("advance-mismatch", zero("advances")),
    ("name-blank", "Greeks.name= Greeks.leader="),
    ("treasury-swapped", swap_treasuries),
    ("treasury-negative", "Greeks.treasury=-5"),
    ("counter-mismatch", zero("city_count", "unit_count", "land_count", "population")),
    ("counter-mismatch", "Greeks.city_count=2000"),
    ("unit-type-range", "unit_types.Legion.cost=0 unit_types.Legion.moves=0"),
    ("city-size", "cities.Ur.size=70"),
    ("turn-zero", "game.turn=0"),
    ("human-lost", "human.active=false"),
    ("never-ends", "game.year=2060"),
    ("game-ending", "game.year=2059"),
    ("game-range", "game.difficulty=9"),
    ("game-range", "game.researching=90"),
    ("human-range", "game.human=8"),
    ("civ-tribe", "civs.2.tribe=3"),
    ("civ-tribe", "civs.2.tribe=-1"),
    ("civ-range", "civs.2.government=6"),
    ("civ-range", "civs.2.start_x=80"),
    ("unit-type-range", "unit_types.Legion.domain=3"),
    ("unit-type-range", "unit_types.Legion.attack=-1"),
    ("unit-type-range", "unit_types.Legion.role=256"),
    ("unit-type-range", "unit_types.3.name.bytes=004141414141414141414100"),
    ("unit-type-range", "unit_types.3.name.bytes=414141414141414141414141"),
    ("unit-type-range", "unit_types.3.name.bytes=410741000000000000000000"),
    ("game-range", "game.opponents=7"),
    ("sector-blank", lambda save: fill_sector(save, 22, bytes(512))),
    ("sector-overwritten", lambda save: fill_sector(save, 22, random.Random(1).randbytes(512))),
    ("other-writer", "game.rule_flags=0 civs.*.advance_source.*=0"),
    ("city-owner", "cities.Ur.owner=99"),
    ("city-position", "cities.Ur.y=50"),
    ("city-position", "cities.Ur.x=50 cities.Ur.y=15"),
    ("city-size", "cities.Ur.size=0"),
    ("city-production", "cities.Ur.production=28"),
    ("city-production", "cities.Ur.production=-46"),
    ("city-garrison", "cities.Rome.garrison.1=40"),
    ("city-route", "cities.Ur.routes.2=100"),
    ("city-route", "cities.Ur.routes.0=-2"),
    ("wonder-site", "wonders.Oracle=100"),
    ("wonder-site", "wonders.Oracle=129"),
    ("unit-type", "civs.1.units.6.type=28"),
    ("unit-position", "civs.1.units.6.x=200 civs.1.units.6.y=200"),
    ("unit-position", "civs.1.units.6.goto_x=90"),
    ("unit-home", "civs.1.units.6.home=100"),
    ("unit-home", "civs.1.units.6.home=-9"),
    ("ring-broken", "civs.1.units.4.next=-1"),
    ("ring-broken", "civs.1.units.4.next=-1 civs.1.units.5.next=-1"),
    ("ring-broken", "civs.1.units.6.next=6"),
    ("ring-broken", "civs.1.units.6.next=100"),
    ("ring-broken", "civs.1.units.6.next=-100"),
    ("ring-mixed", "civs.1.units.4.next=6"),
    ("history-broken", "game.history_length=8"),
    ("history-broken", "game.history_length=5000"),
    ("history-broken", "game.history_length=-1"),
    ("history-range", "history.0.civ=9"),
    ("history-range", "history.0.x=80"),
    ("tile-range", "tiles.5,5.terrain=4"),
    ("city-without-tile", "tiles.18,20.city=false"),
    ("tile-without-city", "tiles.19,20.city=true"),
    ("map-mismatch", foreign_map),
    ("ghost-flag", "tiles.19,20.occupier.unit_flag=true"),
    ("missing-flag", "tiles.23,22.occupier.unit_flag=false"),
    ("missing-flag", "tiles.23,22.occupier.slot=Greeks"),
    ("missing-flag", "tiles.*.occupier.unit_flag=false"),
    ("city-mark", "tiles.18,20.occupier.slot=Greeks"),
    ("human-mask", "game.human_mask=0"),
    ("active-mask", "civs.Greeks.active=false"),
    ("barbarian-library", "wonders.Great_Library=Ur cities.Ur.owner=0 tiles.45,16.occupier.slot=0"),
    ("units-full", fill_units),
    ("cities-full", fill_cities),
    ("history-full", fill_history),
    ("endless-pollution", "game.difficulty=Emperor civs.1.advance_count=128"),
    ("endless-pollution", "game.difficulty=Emperor game.future_techs=117"),
    ("pollution-near", "game.difficulty=Emperor civs.1.advance_count=127"),
    ("civ-rates", "civs.1.tax_rate=9"),
    ("civ-rates", "civs.2.science_rate=-1"),
    ("city-specialists", "Rome.workers.specialist_count=40"),
    ("city-workers", "Rome.workers.20=false"),
    ("city-workers", "Rome.workers=0x1FFFFF"),
    ("city-workers", "Rome.workers=0x100000"),
    ("city-name", "cities.1.name_id=0"),
    ("city-at-sea", "tiles.18,20.terrain=Ocean"),
    ("city-unexplored", "tiles.18,20.explored=0"),
    ("unit-adrift", "civs.1.units.6.position=0,25"),
    ("continent-numbers", "tiles.18,20:19,21.continent=9"),
    ("terrain-overwritten", "tiles.0,0:3,2.terrain=Hills tiles.1,1.terrain=0"),
    ("works-terrain", "tiles.19,21.mine=true"),
    ("works-terrain", "tiles.0,25.irrigation=true"),
    ("tribe-mask", "game.tribe_mask.1=true"),
    ("fatal-population", "civs.2.population=-1"),
    ("idle-civ", "game.active_mask.3=true civs.3.tribe=3"),
    ("destroyed-twice", destroy_twice),
    ("spaceship-empty", "game.spaceship_flags.launched_2=true"),
    (
        "spaceship-arriving",
        "game.spaceship_flags.launched_2=1 game.year=1990 civs.2.spaceship_arrival=1995",
    ),
    ("stale-counters", "civs.2.city_count=1"),
    ("past-civil-war", "civs.2.advance_source.Pottery=none"),
]
each_damage = pytest.mark.parametrize(("code", "damage"), DAMAGE)


def damaged(save, damage):
    if isinstance(damage, str):
        return patch(save, damage.split(), raw=True).after
    damage(save)
    return save


def codes(save):
    return {finding.code for finding in check(save)}


def test_the_sample_is_clean(demo):
    assert check(demo) == []


def test_every_code_has_a_test():
    assert CODES.keys() - {code for code, _ in DAMAGE} == {
        "unreadable",
        "lone-map",
        "no-map",
        "not-opened",
    }


@each_damage
def test_planted_damage_is_found(demo, code, damage):
    save = damaged(demo, damage)
    assert code in codes(save)
    assert all(get(save, finding.path) is not None for finding in check(save))


@pytest.mark.slow
@each_damage
def test_repair_mends_or_says_why_not(demo, code, damage):
    save = damaged(demo, damage)
    result = repair(save)
    if code in REPAIRABLE_CODES and code != "tile-without-city":
        assert code in {finding.code for finding in result.mended} - codes(result.after)
    elif CODES[code][0] != "note":
        assert any(finding.code == code and reason for finding, reason in result.left)
    again = repair(result.after)
    assert (again.mended, again.after.sve, again.after.pixels) == (
        [],
        result.after.sve,
        result.after.pixels,
    )


def test_repair_gives_back_the_original(demo):
    damage = (
        "civs.1.units.4.next=6 game.human_mask=9 tiles.23,22.occupier=0 game.history_length=4096"
    )
    assert civtools.diff(demo, repair(damaged(demo, damage)).after).equal


def test_repair_keeps_sound_history_behind_damage(demo):
    demo.game.history[6] = 0
    result = repair(demo)
    assert (result.after.sve, result.left[0][0].code) == (demo.sve, "history-broken")


def test_repair_leaves_a_foreign_map_alone(demo):
    foreign_map(demo)
    assert repair(demo).after.pixels == demo.pixels


def test_pollution_starts_at_256(demo):
    (near,) = check(damaged(demo, "game.difficulty=Emperor civs.1.advance_count=127"))
    assert "1 advance from endless pollution" in near.message
    assert check(damaged(demo, "game.difficulty=Emperor civs.1.advance_count=111")) == []


@pytest.mark.parametrize(("city", "parent"), [("Athens", "Greeks"), ("Babylon", "Babylonians")])
def test_a_replayed_civil_war_is_traced_to_its_parent(demo, city, parent):
    (note,) = [f for f in check(civtools.replay(demo, city).after) if f.code == "past-civil-war"]
    assert f"most likely from the {parent}" in note.message


@each_real_save
def test_no_real_save_has_an_error(path):
    findings = check(civtools.load(path))
    faults = {finding.code for finding in findings if finding.severity != "note"}
    assert faults <= {"missing-flag", "cities-full", "units-full", "history-full"}
    assert ("idle-civ" in codes(path)) == (path.parent.name == "idle-civ")
    wars = [finding.message for finding in findings if finding.code == "past-civil-war"]
    assert ["Greeks" in war and "Indians" in war for war in wars] == [True] * (
        path.parent.name == "schism"
    )


@needs_shared
def test_every_other_real_map_is_told_apart():
    saves = [save for save in map(civtools.load, REAL_SAVES) if save.has_map]
    for a, b in permutations(saves, 2):
        found = verify_map(civtools.Save(a.sve, b.map_file))
        assert [finding.code for finding in found] == ["map-mismatch"], (a.path, b.path)
    assert codes(real("no-map/CIVIL0.SVE")) >= {"no-map"}


def test_one_unreadable_file_stops_no_others(here, demo):
    (here / "deep").mkdir()
    damaged(demo, "cities.Ur.size=0").write(here / "deep" / "zero.sve")
    (here / "A.SVE").write_bytes(b"short")
    shutil.copy("DEMO.MAP", "LONE.MAP")
    shutil.copy("DEMO.SVE", "BARE.SVE")
    result = run("check", ".", "--json")
    rows = json.loads(result.stdout)["findings"]
    assert {row["code"] for row in rows} == {
        "unreadable",
        "lone-map",
        "no-map",
        "city-size",
        "stale-counters",
    }
    assert rows[0].keys() == {"file", "code", "severity", "path", "message", "by_game"}
    assert (result.exit_code, "5 saves checked, 2 damaged" in run("check", ".").text) == (1, True)


def test_a_folder_gets_a_progress_bar_on_a_terminal_only(here, monkeypatch):
    assert "Checking" not in run("check", ".").output
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "Checking" in run("check", ".").output


def test_only_an_error_gives_status_1(here, demo):
    damaged(demo, "game.human_mask=0").write("WARN.SVE")
    assert run("check", "WARN.SVE").exit_code == 0
    assert "Repaired human-mask" in run("repair", "WARN.SVE", "--in-place").text
    assert json.loads(run("check", "WARN.SVE", "--json").stdout)["findings"] == []


@pytest.mark.parametrize("offset", [0, 6, 12, 100])
def test_repair_never_cuts_sound_history(demo, offset):
    start = ENGLISH.layout.members["history"].offset + offset
    demo.sve[start : start + 2] = bytes(2)
    assert len(repair(demo).after.history_bytes) >= demo.game.history_length


def test_a_city_whose_slot_was_freed_comes_back_with_its_links(demo):
    demo.cities["Ur"].routes[0] = "Rhodes"
    broken = damaged(demo, "cities.Rhodes.status=255")
    assert (repair(broken).after, repair(broken).left) == (demo, [])
    bare = civtools.Save(broken.sve)
    assert repair(bare).after == bare


@pytest.mark.parametrize("damage", ["civs.1.units.4.type=-1", "civs.1.units.4.x=200"])
def test_the_ring_of_a_lost_unit_is_left(demo, damage):
    broken = damaged(demo, damage)
    assert repair(broken).after == broken


# What follows from other fields, and which a repair may therefore work out anew.
DERIVED = re.compile(
    r"\.next$|\.workers\b|\.specialists|^tiles\.[\d,]+\.occupier\.|^game\.(human|active)_mask\."
)


@pytest.mark.slow
@pytest.mark.parametrize("path", [DEMO, WORLDS[1], *REAL_SAVES[::5]], ids=lambda path: path.stem)
def test_a_repair_never_destroys_sound_data(path):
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
def test_repair_does_not_bend_sound_fields_to_fit_a_wrong_one(demo, damage):
    result = repair(damaged(demo, damage))
    assert (result.after, bool(result.left)) == (result.before, True)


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
def test_what_has_one_right_answer_gets_it(demo, damage):
    assert repair(damaged(demo, damage)).after == demo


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
def test_an_earlier_save_gives_back_what_play_never_changes(demo, damage):
    later = patch(demo, ["game.turn+=5", "tiles.20,22.terrain=Mountains", "human.gold=7"]).after
    assert repair(damaged(later, damage), demo).after == later


@pytest.mark.parametrize(
    ("edit", "cause"), [("map_seed=1", "another game"), ("turn=999", "not earlier")]
)
def test_only_an_earlier_save_of_the_game_is_a_witness(demo, edit, cause):
    with pytest.raises(civtools.CivError, match=cause):
        repair(demo, damaged(demo, f"game.{edit}"))


@needs_shared
def test_real_damage_is_named_whole_and_restored(tmp_path):
    broken, original = (SHARED / "damaged" / f"civil{number}.sve" for number in (3, 9))
    assert "tiles.0,0:17,4.terrain" in {finding.path for finding in check(broken)}
    assert repair(broken).diff.equal
    assert run("repair", broken, "--from", original, "-o", tmp_path / "OUT.SVE").exit_code == 0
    before, after, earlier = map(civtools.load, (broken, tmp_path / "OUT.SVE", original))
    assert (after.sve, check(after).damaged) == (before.sve, 0)
    for tile in after.tiles:
        source = earlier if tile.position.x <= 17 and tile.position.y <= 4 else before
        assert tile.terrain == source.tiles[tile.position].terrain


def test_several_processes_find_the_same_in_the_same_order(here, demo):
    for number in range(33):
        demo.cities[0].size = number % 11
        demo.copy().write(f"GAME{number}.SVE", allow_damage=True)
    alone, shared = (civtools.check(here, processes=count) for count in (1, 2))
    assert (shared, shared.checked, shared.damaged) == (alone, alone.checked, 3)


@pytest.mark.parametrize(
    "fields",
    [
        ["leader", "name", "adjective"],
        ["city_names"],
        ["advance_count"],
        ["city_count", "unit_count", "land_count", "settler_count", "population", "military_power"],
    ],
    ids=" ".join,
)
def test_zeroed_fields_are_an_error(demo, fields):
    assert check(damaged(demo, zero(*fields))).damaged


@pytest.mark.parametrize(
    "edits",
    [
        "civs.*.treasury=25600",
        "game.turn+=90",
        "unit_types.Legion.moves=0",
        "unit_types.Legion.cost=0",
        "Greeks.city_count=0 Greeks.unit_count=0",
        "human.advance_count=1",
    ],
)
def test_a_deliberate_change_of_one_value_is_not_damage(demo, edits):
    assert check(patch(demo, edits.split()).after).notable == []


@pytest.mark.parametrize(
    "edits", ["game.turn=30454", "unit_types.Legion.cost=0 unit_types.Legion.moves=0"]
)
def test_patch_refuses_what_a_cross_check_would_report(demo, edits):
    with pytest.raises(civtools.CivError, match="would be a damaged save"):
        patch(demo, edits.split())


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


@given(offset=st.integers(0, 0x8B00), shift=st.integers(-200, 200).filter(bool))
def test_a_shift_is_reported_once_with_its_size_and_place(offset, shift):
    sve = DEMO.read_bytes()
    shifted = sve[:offset] + b"?" * max(shift, 0) + sve[offset + max(-shift, 0) :]
    (finding,) = check(civtools.Save(shifted[: len(sve)].ljust(len(sve), b"\0"), None, ENGLISH))
    assert finding.code == "bytes-shifted"
    assert f" {abs(shift)} byte" in finding.message
    first, last = (int(each, 16) for each in re.findall("0x[0-9a-f]+", finding.message))
    # A table that starts just before the shift can still be recognized after it.
    assert first <= offset + abs(shift)
    assert offset < last + ENGLISH.layout.members["unit_types"].field.size


@pytest.mark.parametrize(
    ("convert", "cause"),
    [
        (lambda data: data.replace(b"\n", b"\r\n"), "text-mode transfer added a CR"),
        (lambda data: data.replace(b"\n", b"\r"), "changed every LF byte to CR"),
        (lambda data: bytes(byte & 0x7F for byte in data), "7-bit text-mode transfer"),
        (lambda data: data.decode("cp437").encode(), "converted it to UTF-8"),
        (lambda data: data.partition(b"\x1a")[0], "stopped at a Ctrl-Z"),
        (lambda data: data[:9000] + b"ab" + data[9000:-2] + b"cd", "2 bytes were inserted"),
    ],
)
def test_a_converted_file_is_named(here, convert, cause):
    (here / "DEMO.SVE").write_bytes(convert(DEMO.read_bytes()))
    result = run("check", "DEMO.SVE")
    assert cause in " ".join(result.output.split())


def test_a_map_sent_in_text_mode_is_named(demo):
    save = civtools.Save.from_bytes(demo.sve_bytes(), demo.map_bytes().replace(b"\n", b"\r\n"))
    assert "text-mode transfer" in check(save)[0].message
