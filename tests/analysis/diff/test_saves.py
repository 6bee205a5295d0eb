"""The differences between two saves."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civformats import lzw, rle
from civformats.editions import ENGLISH
from civformats.layers import LAYERS, LEFTOVER_ORIGINS
from civtools import diff, get, patch
from civtools.analysis.diff.save_state import SaveState
from tests.support import DEMO, needs_shared, real, run, to_french

ORIGINAL = civtools.load(DEMO)


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        ("cities.Sparta.owner=Romans", "Sparta: owner Greeks -> Romans"),
        ("civs.1.units.4.position=22,22", "Romans: unit 4, Legion moved 23,22 -> 22,22"),
        ("civs.Greeks.advances.Gunpowder=true", "Greeks learned Gunpowder"),
        ("civs.Greeks.diplomacy.1.vendetta=true", "Greeks hold a vendetta against Romans"),
        ("cities.Rome.buildings.Bank=true", "Rome: gained Bank"),
        ("civs.1.units.7.type=none", "Romans: unit 7, Settlers at 14,19 is gone"),
        ("unit_types.Legion.attack=9", "Legion: attack 3 -> 9"),
        ("civs.Chinese.active=false", "Chinese are out of the game (slot 5)"),
    ],
)
def test_the_first_change_is_in_the_games_words(demo, edit, text):
    assert diff(demo, patch(demo, [edit]).after).changes[0].text == text


def test_every_byte_of_the_sve_is_compared(demo):
    """Flip a bit in each field's first and last byte, and in a seeded sample of the rest."""
    members = ENGLISH.layout.members.values()
    edges = [member.offset + end for member in members for end in (0, member.field.size - 1)]
    rng = random.Random(0)
    for offset in edges + rng.sample(range(len(demo.sve)), 300):
        other = demo.copy()
        other.sve[offset] ^= 1 << rng.randrange(8)
        changes = diff(demo, other).changes
        assert changes, hex(offset)
        assert changes[0].old != changes[0].new


@given(st.sampled_from(sorted(LAYERS)), st.integers(0, 79), st.integers(0, 49), st.integers(0, 7))
def test_every_pixel_of_the_game_is_compared(layer, x, y, bit):
    other = ORIGINAL.copy()
    other.pixels[LAYERS[layer].offset + y * 320 + x] ^= 1 << bit
    (change,) = diff(ORIGINAL, other).changes
    assert get(ORIGINAL, change.path) == change.old
    assert get(other, change.path) == change.new


def test_unused_bytes_have_their_own_kind(demo):
    other = demo.copy()
    other.sve[0x80 + 12 + 9] = other.civs[1].units[100].moves = other.game.history[4000] = 7
    assert {change.path: change.kind for change in diff(demo, other).changes} == dict.fromkeys(
        ("civs.Romans.name.bytes", "civs.Romans.units.100.moves", "game.history.4000"), "leftover"
    )


def test_unused_layers_and_compression_are_only_notes(demo):
    other = demo.copy()
    other.pixels[LEFTOVER_ORIGINS[3]] = 200
    body = bytes.fromhex("4001c8000c") + lzw.encode(rle.encode(demo.pixels), 12)
    repacked = civtools.Save.from_bytes(demo.sve, b"X0" + len(body).to_bytes(2, "little") + body)
    for twin, word in ((other, "unused layers"), (repacked, "compression")):
        found = diff(demo, twin)
        assert found.equal
        assert word in found.notes[0]
        assert SaveState.of(demo).checksum() == SaveState.of(twin).checksum()


def test_a_missing_map_and_another_edition_are_differences(demo):
    bare = civtools.Save.from_bytes(demo.sve)
    assert [change.path for change in diff(demo, bare).changes] == ["game.has_map"]
    assert [change.path for change in diff(demo, to_french(demo)).changes] == ["game.edition"]


def assert_paths_lead_to_the_values(old, new):
    changes = diff(old, new).changes
    for change in random.Random(0).sample(changes, min(len(changes), 400)):
        assert change.kind == "added" or get(old, change.path) == change.old
        assert change.kind == "removed" or get(new, change.path) == change.new


def test_every_path_can_be_pasted_into_get(demo):
    assert_paths_lead_to_the_values(demo, civtools.replay(demo, "Athens").after)


@needs_shared
def test_paths_between_real_saves():
    assert_paths_lead_to_the_values(real("crowded/CIVIL8.SVE"), real("crowded/CIVIL9.SVE"))


RULES = [
    "civs.*.treasury",
    "cities.Rome",
    "tiles.19,21",
    "civs.*.name",
    "history",
    "civs.Romans.diplomacy.*.met",
]
EDITS = [
    "civs.1.treasury=7",
    "civs.1.name=Latins",
    "cities.0.size=9",
    "cities.0.name_id=200",
    "tiles.19,21.mine=1",
    "tiles.19,22.mine=1",
    "history.0.x=3",
    "civs.1.diplomacy.2.met=1",
    "civs.1.diplomacy.2.peace=1",
]


@given(st.sets(st.sampled_from(RULES)), st.lists(st.sampled_from(EDITS), max_size=2))
def test_checksums_differ_exactly_when_the_diff_finds_something(rules, edits):
    other, rules = patch(ORIGINAL, edits, raw=True).after, sorted(rules)
    same = civtools.sync_checksum(ORIGINAL, rules) == civtools.sync_checksum(other, rules)
    assert diff(ORIGINAL, other, rules).equal == same


def test_an_ignored_field_is_omitted(demo):
    other = patch(demo, ["civs.*.treasury=7", "game.turn=9"]).after
    assert [change.path for change in diff(demo, other, ["civs.*.treasury"]).changes] == [
        "game.turn"
    ]
    assert "matches nothing" in diff(demo, other, ["civs.*.tresury"]).notes[0]


def test_the_command(here):
    run("replay", "DEMO.SVE", "--city", "Athens", "-o", "AFTER.SVE")
    assert run("diff", "DEMO.SVE", "DEMO.MAP").exit_code == 0
    short, full, data = (
        run("diff", "DEMO.SVE", "AFTER.SVE", *o) for o in ([], ["--all"], ["--json"])
    )
    assert short.exit_code == 1
    assert full.exit_code == 1
    assert data.exit_code == 1
    assert short.text.index("Sparta: owner") < short.text.index("Units") < short.text.index("Tiles")
    assert "tiles.24,23" not in short.text
    assert all(change["path"] in full.stdout for change in json.loads(data.stdout)["changes"])


def test_major_events_come_first(demo):
    lines = str(diff(demo, civtools.replay(demo, "Athens").after)).splitlines()
    assert lines[0] == "Events"
    assert "Civil war" in lines[1]
    assert lines[2] == "  400 BC: Romans capture Athens"


@needs_shared
def test_a_reused_slot_is_one_thing_gone_and_another_new():
    found = diff(real("romans/CIVIL6.SVE"), real("romans/CIVIL7.SVE"))
    lines = [change.text for change in found.changes]
    assert found.events[0].kind == "civ_destroyed"
    assert {"Babylonians are out of the game (slot 2)", "Babylon (Babylonians) is gone"} <= {*lines}
    assert [line for line in lines if "no longer know" in line or "gone;" in line] == []
