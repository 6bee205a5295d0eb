"""What the verifiers find, and what they accept."""

import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civformats.editions import ENGLISH
from civtools import check, get, patch
from civtools.validation.codes import CODES
from civtools.validation.world import verify_map
from tests.support import (
    DEMO,
    REAL_SAVES,
    each_real_save,
    needs_shared,
    real,
    run,
)
from tests.validation.damage import (
    DAMAGE,
    codes,
    damaged,
    each_damage,
    zero,
)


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


def test_pollution_starts_at_256(demo):
    (near,) = check(damaged(demo, "game.difficulty=Emperor civs.1.advance_count=127"))
    assert "1 advance from endless pollution" in near.message
    assert check(damaged(demo, "game.difficulty=Emperor civs.1.advance_count=111")) == []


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
def test_the_map_of_any_other_real_save_is_a_mismatch():
    saves = [save for save in map(civtools.load, REAL_SAVES) if save.has_map]
    for a, b in permutations(saves, 2):
        found = verify_map(civtools.Save(a.sve, b.map_file))
        assert [finding.code for finding in found] == ["map-mismatch"], (a.path, b.path)
    assert codes(real("no-map/CIVIL0.SVE")) >= {"no-map"}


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
