"""Restoring from a copy of the same save."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import civtools
from civtools import check, patch, repair
from tests.support import (
    DEMO,
    SHARED,
    WORLDS,
    fill_sector,
    needs_shared,
    run,
)
from tests.validation.damage import damaged


@pytest.mark.parametrize("number", [0, 11, 22, 45])
def test_a_copy_restores_a_lost_sector(demo, number):
    assert repair(fill_sector(demo.copy(), number, bytes(512)), demo).after == demo


def test_a_copy_restores_a_blank_sector_that_check_cannot_see(demo):
    demo.game.power_graph[20][1] = 30
    broken = fill_sector(demo.copy(), 6, bytes(512))
    assert not check(broken).damaged
    result = repair(broken, demo)
    assert result.after == demo
    assert not result.damaged


@needs_shared
def test_a_copy_is_restored_with_the_warnings_that_the_game_left_in_it():
    original = civtools.load(SHARED / "played" / "quirks" / "missing-flag-1.SVE")
    assert repair(damaged(original, "wonders.Oracle=999"), original).after == original


@st.composite
def stray_bytes(draw, most):
    size = draw(st.sampled_from([1, 2, 4, 16, 80, 512, 1500]))
    rng = draw(st.randoms(use_true_random=True))
    start = rng.randrange(draw(st.sampled_from([16, most - size])))
    return start, draw(st.sampled_from([bytes(size), b"\xff" * size, rng.randbytes(size)]))


@settings(max_examples=15)
@given(damage=stray_bytes(most=37856))
@pytest.mark.slow
def test_an_undamaged_copy_restores_any_damage_to_the_sve(damage):
    original, (start, data) = civtools.load(DEMO), damage
    broken = original.copy()
    broken.sve[start : start + len(data)] = data
    assume(check(broken).damaged)
    result = repair(broken, original)
    assert result.after.sve_bytes() == original.sve_bytes()
    assert not result.damaged


@settings(max_examples=15)
@given(damage=stray_bytes(most=DEMO.with_suffix(".MAP").stat().st_size))
@pytest.mark.slow
def test_an_undamaged_copy_restores_any_damage_to_the_map(damage):
    original, (start, data) = civtools.load(DEMO), damage
    packed = bytearray(original.map_bytes())
    packed[start : start + len(data)] = data
    broken = civtools.Save.from_bytes(original.sve_bytes(), bytes(packed))
    assume(check(broken).damaged)
    assert repair(broken, original).after.map_bytes() == original.map_bytes()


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
    result = repair(damaged(edited, "wonders.Oracle=999 Greeks.units.0.type=99"), demo)
    assert result.after == edited
    assert result.notes[0].startswith("Kept ")
