"""States as games really write them. The cases in `small` each have one right answer."""

import base64
import bz2
import gzip
import json
import lzma
import random
import sys
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civtools.desync.formats.registry import recognise
from civtools.desync.formats.wrappers import zip_of
from civtools.desync.options import CompareOptions
from tests.support import SHARED, needs_shared, run

SMALL = Path(__file__).parent.parent / "small"
pytestmark = pytest.mark.usefixtures("here")


def told(old, new, suffix=".sav", **options):
    paths = [Path(f"{name}{suffix}") for name in "ab"]
    for path, content in zip(paths, (old, new), strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [change.text for change in civtools.diff(*paths, **options).changes]


def games(files, **differing):
    """Write the same files for a and b, but for b's that are given by their index, as `_2`."""
    for peer in "ab":
        Path(peer).mkdir()
        for index, (name, text) in enumerate(files.items()):
            Path(peer, name).write_text(differing.get(f"_{index}", text) if peer == "b" else text)
    return ["a", "b"]


@pytest.mark.parametrize(
    ("case", "tick"),
    {
        "year-in-name": 2,
        "peer-in-name": None,
        "stray-json": 2,
        "folder-per-tick": 3,
        "files-per-tick": None,
        "last-cut-short": 2,
        "gzip-time": None,
        "key-order": None,
        "sqlite-in-tick": 2,
    }.items(),
)
@pytest.mark.parametrize("recorded", [False, True])
def test_the_tick_of_each_small_case(case, tick, recorded):
    a, b = (SMALL / case / peer for peer in "ab")
    if recorded:
        a = civtools.sync_record("a.journal", a).journal
    found = civtools.sync_compare([a, b])
    assert found.first_divergence == tick
    assert found.last_agreed == (tick - 1 if tick else 4)


def test_what_is_left_out_is_named():
    for case, words in (("stray-json", "settings_v1.json"), ("last-cut-short", "tick 4 could not")):
        assert words in run("sync", "compare", SMALL / case / "a", SMALL / case / "b").text


def test_the_order_of_keys_counts_if_asked():
    peers = [SMALL / "key-order" / peer for peer in "ab"]
    assert civtools.sync_compare(peers, key_order=True).first_divergence == 2


@pytest.mark.parametrize(
    ("case", "changes", "hints"),
    [
        ("float32", 1, ["float_drift"]),
        ("whole-float", 1, ["float_drift"]),
        ("moved-on-grid", 4, []),
        ("real-names", 2, []),
        ("swapped-owners", 2, []),
        ("shifted-ids", 1, ["shifted_ids"]),
        ("permuted", 5, ["permuted"]),
        ("generator", 1, ["generator"]),
        ("long-string", 1, []),
    ],
)
def test_the_hint_of_each_small_case(case, changes, hints):
    found = civtools.diff(SMALL / case / "a.json", SMALL / case / "b.json")
    assert len(found.changes) == changes
    assert [hint.kind for hint in found.hints] == hints
    assert "reordered" not in [change.kind for change in found.changes]


@needs_shared
@pytest.mark.slow
def test_freeciv():
    a, b, fault = (SHARED / "states" / "freeciv" / name for name in ("a", "b", "fault"))
    assert run("sync", "noise", a, b, "-o", "rules").exit_code == 0
    assert run("sync", "compare", a, b, "--ignore-from", "rules").exit_code == 0
    found = civtools.sync_compare([a, fault], ignore_from="rules")
    assert found.first_divergence == 20
    assert str(found.diffs[0].diff) == "player1.gold: 8 -> 9"


WRAPPERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zlib": zlib.compress,
    "base64 of gzip": lambda data: base64.b64encode(gzip.compress(data)),
    "byte-order mark and CRLF": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
}
TEXTS = {
    '{"p": {\n"gold": 8}}': "p.gold: 8 -> 9",
    '<g>\n<p id="1"><gold>8</gold></p><p id="2"/></g>': "g.p.@id=1.gold: 8 -> 9",
    "---\np:\n  gold: 8\n": "p.gold: 8 -> 9",
    "[p]\ngold=8\n": "p.gold: 8 -> 9",
    '[p]\nu={"id","hp"\n1,3\n2,8\n}\n': "p.u.id=2.hp: 8 -> 9",
    "[side]\n\t[unit]\n\t\thp=8\n\t[/unit]\n[/side]\n": "side.unit.hp: 8 -> 9",
    "one\ngold 8\n": 'lines.2: "gold 8" -> "gold 9"',
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_each_format_is_known_by_its_content_in_each_wrapper(wrap):
    for text, change in TEXTS.items():
        assert told(text, wrap(text.encode())) == []
        assert told(wrap(text.encode()), wrap(text.replace("8", "9").encode())) == [change]


def test_a_zip_is_compared_by_member():
    old, new = ({"units.json": b'{"hp": %d}' % hp, "log.txt": b"%d" % hp} for hp in (8, 9))
    assert told(zip_of(old), zip_of(new), ignore=["log"]) == ["units.json.hp: 8 -> 9"]


def test_one_insertion_is_one_change():
    dice = random.Random(0)
    data, numbers = dice.randbytes(100_000), [dice.randrange(9) for _ in range(100_000)]
    (change,) = civtools.diff(data, data[:50] + b"new" + data[50:]).changes
    assert change.path == "bytes.50-52"
    assert change.kind == "added"
    assert change.new == "6e6577"
    assert str(civtools.diff(numbers, [*numbers[:50], 77, *numbers[50:]])) == "50: added 77"


def test_any_unique_field_can_pair_records():
    old = [{"civName": name, "gold": 1} for name in ("Rome", "Egypt", "China")]
    new = [{"civName": "Egypt", "gold": 2}, {"civName": "China", "gold": 3}]
    paths = [change.path for change in civtools.diff(old, new).changes]
    assert paths == ["civName=Rome", "civName=Egypt.gold", "civName=China.gold"]


def test_decoding_covers_the_rest():
    command = f'"{sys.executable}" -c "print(list(open(0, \'rb\').read()))"'
    assert told(b"\0\1", b"\0\2", decode=command) == ["1: 1 -> 2"]
    with pytest.raises(civtools.CivError, match="printed nothing"):
        told(b"\0\1", b"\0\2", decode=f'"{sys.executable}" -c pass')


def test_two_numbers_that_count_up_are_asked_about():
    peers = games({f"turn{n}_frame{n * 60}.json": "1" for n in (1, 2, 3)}, _1="2")
    result = run("sync", "compare", *peers)
    assert result.exit_code == 2
    assert "--tick-pattern" in result.stderr
    assert civtools.sync_compare(peers, tick_pattern=r"frame(\d+)").first_divergence == 120


def test_the_tick_can_be_a_field():
    peers = games({"autosave1": '{"t": 30}', "autosave2": '{"t": 20}'}, _0='{"t": 30, "x": 1}')
    for field in ("t", "**.t"):
        assert civtools.sync_compare(peers, tick_field=field).first_divergence == 30


def test_a_state_that_cannot_be_read_gives_no_verdict():
    result = run("sync", "compare", *games({f"{n}.json": "{}" for n in range(3)}, _1='{"a'))
    assert result.exit_code == 2
    assert "in sync" not in result.output
    assert "tick 1 could not be read" in " ".join(result.stderr.split())


def test_rules_do_not_act_on_each_other():
    old, new = ({"u": [{"id": n, "v": n * v // 2} for n in range(3)]} for v in (2, 3))
    old, new = (
        {"u": [{**unit, "id": unit["id"] + 1} for unit in each["u"]]} for each in (old, new)
    )
    assert str(civtools.diff(old, new, ["*.id=1", "u.1.v"])) == "u.id=3.v: 2 -> 3"


def test_a_rule_that_matches_nothing_is_told_when_in_sync():
    result = run("sync", "compare", *games({"1.json": '{"clock": 1}'}), "--ignore", "clcok")
    assert result.exit_code == 0
    assert "clcok matches nothing" in result.text


def test_huge_numbers_differ_and_the_json_output_is_json():
    assert len(told("[1e400]", "[2e400]", ".json")) == 1
    told("[NaN, Infinity]", "[1, 2]", ".json")
    output = run("diff", "a.json", "b.json", "--json").stdout
    assert len(json.loads(output, parse_constant=pytest.fail)["changes"]) == 2


LINES = ["[a]", "[/a]", "[b]", "x=1", "x=01", 'x="1"', "y=2", "; c", "", "z", 't={"i"', "1", "}"]
TAGS = ["<a/>", "<a>1</a>", "<a>01</a>", "<b/>", '<a i="1"/>', "<b><a/><a/></b>", "text"]


@settings(max_examples=300)
@given(st.data(), st.sampled_from([(LINES, "{}"), (TAGS, "<r>{}</r>")]))
def test_in_each_format_checksums_differ_exactly_when_the_diff_finds_something(data, kind):
    pieces, frame = kind
    old = data.draw(st.lists(st.sampled_from(pieces), max_size=5))
    new = data.draw(st.permutations(old + data.draw(st.lists(st.sampled_from(pieces), max_size=1))))
    old, new = (recognise("", frame.format("\n".join(each)).encode()) for each in (old, new))
    ignore = data.draw(st.sampled_from([[], ["a.x"], ["r.a"], ["**.a.0"]]))
    assert old.diff(new, CompareOptions.of(ignore)).equal == (
        old.checksum(CompareOptions.of(ignore)) == new.checksum(CompareOptions.of(ignore))
    )
