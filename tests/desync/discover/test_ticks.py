"""The tick in file names: the right order, or a refusal."""

import datetime
import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from tests.desync.games import SMALL, both, write
from tests.support import SHARED, needs_shared, run

pytestmark = pytest.mark.usefixtures("here")


def first_divergence(names, wrong, **options):
    """Give the tick that is found where the file with the index `wrong` differs."""
    peers = both(dict.fromkeys(names, "[0]"), b={names[wrong]: "[1]"})
    return civtools.sync_compare(peers, **options).first_divergence


@pytest.mark.parametrize(
    ("names", "tick"),
    [
        (["d_000ade19.json", "d_000ade1c.json", "d_000ade20.json"], 0xADE1C),
        (["0x9.json", "0x10.json", "0x1A.json"], 16),
        (["00fe", "0100", "0102"], 256),
        (["café-1.json", "café-2.json", "café-3.json"], 2),
        (["[host]-1.json", "[host]-2.json", "[host]-3.json"], 2),
        (["f100.json", "f101.json", "f102.json"], 101),
        (["tick1_9f3ab2c1.json", "tick2_a0000001.json", "tick3_fe12d9e8.json"], 2),
        (["game_3fa9c2_1.json", "game_3fa9c2_2.json", "game_3fa9c2_3.json"], 2),
        (["FRA1444.12.31.txt", "FRA1445.1.1.txt", "FRA1445.2.1.txt"], 14450101),
        (["s_1066_09_30.txt", "s_1066_10_01.txt", "s_1066_10_02.txt"], 10661001),
        ([f"2026-12-31_16-39-0{second}_{second + 7}.json" for second in range(3)], 8),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else "",
)
def test_hex_ticks_and_dates(names, tick):
    assert first_divergence(names, 1) == tick


def test_hex_by_a_pattern_and_by_another_peers_names():
    assert first_divergence(["s9", "s10"], 1, tick_pattern=r"s(?P<hex>\w+)") == 16
    write("c", {"00000009": "x", "00000010": "y"})
    write("d", {"00000009": "x", "0000000a": "x", "00000010": "z"})
    assert civtools.sync_compare(["c", "d"]).first_divergence == 16


def test_the_small_hex_case():
    found = civtools.sync_compare([SMALL / "hex-ticks" / peer for peer in "ab"])
    assert found.first_divergence == 0xADE1C
    assert found.ticks_compared == 11
    assert "dump_000ade1c.json" in str(found)


@needs_shared
def test_openttd():
    found = civtools.sync_compare([SHARED / "states" / "openttd" / run for run in ("a", "fault")])
    assert found.first_divergence == 0xADEA0
    assert [change.path for change in found.diffs[0].diff.changes] == ["bytes.120328"]


def slots(name, key):
    """Five files that have started over, in which b goes wrong from turn 99 on."""
    turns = dict(enumerate([101, 102, 98, 99, 100], start=1))
    files = {
        peer: {
            f"{name}{slot}.json": json.dumps({"game": {key: turn}, "off": peer * (turn >= 99)})
            for slot, turn in turns.items()
        }
        for peer in "ab"
    }
    return both({}, **files)


def test_autosaves_that_rotate_use_their_turn_field():
    found = civtools.sync_compare(slots("autosave", "turn"))
    assert found.last_agreed == 98
    assert found.first_divergence == 99
    assert "file names rotate" in str(found)


@pytest.mark.parametrize(("name", "key"), [("autosave", "t"), ("save", "turn"), ("", "tick")])
def test_other_names_that_rotate_are_refused(name, key):
    peers = slots(name, key)
    result = run("sync", "compare", *peers)
    assert result.exit_code == 2
    assert "--tick-field" in result.stderr
    assert civtools.sync_compare(peers, tick_field=f"game.{key}").first_divergence == 99


def test_file_times_alone_can_show_that_names_rotate():
    peers = slots("save", "t")
    for slot, minute in enumerate([4, 5, 1, 2, 3], start=1):
        os.utime(f"a/save{slot}.json", (minute * 60,) * 2)
    assert run("sync", "compare", *peers).exit_code == 2


def test_autosaves_that_are_numbered_by_their_turn_stay_so():
    text = "[replay_start]\nturn_at=1\n[/replay_start]\n[snapshot]\nturn_at={}\n[/snapshot]\n"
    peers = both({f"Map-Auto-Save{turn}": text.format(turn) for turn in (1, 2, 3)})
    assert civtools.sync_compare(peers).last_agreed == 3


def play(names, wrong, *, home=".", step=0.0, field=None):
    """Write two peers' files in the order of play. They differ from the index `wrong` on."""
    peers = [Path(home, peer) for peer in "ab"]
    for peer in peers:
        for index, name in enumerate(names):
            state = {"off": f"{index} {peer.name * (index >= wrong)}"}
            write(peer, {name: json.dumps(state | ({field: 500 + index} if field else {}))})
            os.utime(peer / name, (10**9 + index * step,) * 2)
    return peers


def first_divergent_index(peers, **options):
    found = civtools.sync_compare(peers, **options)
    (change,) = found.diffs[0].diff.changes
    assert found.agrees_again is None
    return int(change.new.split()[0])


AMBIGUOUS = {
    "years BC": ([f"AutoSave_BC-{year}" for year in (4000, 3960, 3920)], r"(?P<countdown>\d+)"),
    "both eras": (["BC-0025", "BC-0001", "AD-0025"], r"BC-(?P<countdown>\d+)|AD-(\d+)"),
    "minus sign": (["y_-30", "y_-20", "y_-10"], r"(?P<countdown>\d+)"),
    "fractions": (["state_0.1", "state_0.25", "state_0.5"], r"_([\d.]+)"),
    "some fractions": (["s_0.5", "s_1", "s_1.5", "s_2"], r"_([\d.]+)"),
    "day first": (
        ["save_30-01-1950", "save_31-01-1950", "save_01-02-1950", "save_02-02-1950"],
        r"(?P<day>\d+)-(?P<month>\d+)-(?P<year>\d+)",
    ),
    "day first, compact": (
        ["s30011950", "s31011950", "s01021950"],
        r"(?P<day>\d\d)(?P<month>\d\d)(?P<year>\d+)",
    ),
    "month names": (
        ["1950_Jan_1", "1950_Jan_2", "1950_February_1"],
        r"(?P<year>\d+)_(?P<month>[^_]+)_(?P<day>\d+)",
    ),
    "rotated log": ([f"state.json.{n}" for n in (6, 5, 4, 3, 2, 1)], r"(?P<countdown>\d+)"),
    "hex after a word": (["tick19", "tick1a", "tick1b", "tick20"], r"tick(\w+)"),
    "hex in steps of 16": (["s_f", "s_1f", "s_2f", "s_3f"], r"_(?P<hex>\w+)"),
    "short hex": (["s_9", "s_a", "s_b", "s_10"], r"_(?P<hex>\w+)"),
}


@pytest.mark.parametrize(("names", "pattern"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_ambiguous_names_are_refused_until_a_pattern_decides(names, pattern):
    peers = play(names, wrong=2)
    result = run("sync", "compare", *peers)
    assert result.exit_code == 2
    assert "--tick-pattern" in result.stderr
    assert first_divergent_index(peers, tick_pattern=pattern) == 2


def test_unrelated_numbered_files_do_not_become_ticks():
    peers = both(dict.fromkeys(["tick9", "tick10", "a3f9c2.png", "9b1e44.png"], "x"))
    assert "--files" in run("sync", "compare", *peers).stderr
    assert civtools.sync_compare(peers, files="tick*").last_agreed == 10


def test_hex_without_leading_zeros():
    peers = play([f"f_{tick:x}" for tick in range(0x1006, 0x1014)], wrong=5)
    assert civtools.sync_compare(peers).first_divergence == 0x100B


@pytest.mark.parametrize("form", ["dump.{:x}", "dump.{:04X}", "dump.{:x}.json", "p1_dump.{:x}"])
def test_hex_that_looks_like_a_suffix(form):
    peers = play([form.format(tick) for tick in range(0x9F8, 0xA12)], wrong=9)
    assert civtools.sync_compare(peers).first_divergence == 0xA01


@pytest.mark.parametrize("suffixes", [(".db", ".json"), (".c", ".f"), (".mp3", ".mp4", ".e57")])
def test_suffixes_of_a_ticks_files_do_not_make_it_hex(suffixes):
    names = [f"s_{tick}{suffix}" for tick in (9, 10, 11) for suffix in suffixes]
    assert first_divergence(names, len(suffixes), format="text") == 10


RING = [f"frame_{index % 8}" for index in range(5, 13)]


@pytest.mark.parametrize("evidence", [{"step": 60}, {"step": 1 / 60}, {"field": "tick"}])
def test_a_ring_buffer_is_refused(evidence):
    result = run("sync", "compare", *play(RING, wrong=1, **evidence))
    assert result.exit_code == 2
    assert "--tick-field" in result.stderr


def test_a_tick_field_orders_a_ring_buffer():
    peers = play(RING, wrong=1, step=60, field="tick")
    assert civtools.sync_compare(peers, tick_field="tick").first_divergence == 501


def test_a_line_with_the_tick_contradicts_the_names():
    peers = both({"frame_0": "tick 8\n", "frame_1": "tick 6\n", "frame_2": "tick 7\n"})
    with pytest.raises(civtools.CivError, match="its tick is 8"):
        civtools.sync_compare(peers)


def test_times_from_copying_small_files_are_not_evidence():
    peers = play([f"s{tick}" for tick in range(8, 12)], wrong=1, step=-0.001)
    assert civtools.sync_compare(peers).first_divergence == 9


@pytest.mark.parametrize(("touched", "status"), [([0], 1), ([2], 1), ([0, 4], 1), ([0, 1], 2)])
def test_among_equal_times_only_a_wrap_around_is_evidence(touched, status):
    peers = play([f"s{tick}" for tick in range(8)], wrong=1)
    for tick in touched:
        Path(f"b/s{tick}").touch()
    assert run("sync", "compare", *peers).exit_code == status


def test_times_that_contradict_the_names_are_refused_until_a_field_is_chosen():
    peers = play([f"s{tick}" for tick in range(500, 504)], wrong=1, step=-60, field="turn")
    with pytest.raises(civtools.CivError, match="it was written later"):
        civtools.sync_compare(peers)
    assert civtools.sync_compare(peers, tick_field="turn").first_divergence == 501


def test_a_field_that_says_whose_turn_it_is_does_not_contradict_the_names():
    peers = both({f"{tick}.json": json.dumps({"turn": tick % 2}) for tick in range(1, 5)})
    assert civtools.sync_compare(peers).last_agreed == 4


def test_a_countdown_cannot_be_recorded():
    a, _ = play(["s3", "s2"], wrong=1)
    with pytest.raises(civtools.CivError, match="-3 is not a tick"):
        civtools.sync_record("j", a, tick_pattern=r"(?P<countdown>\d+)")


def day(number):
    return datetime.date(1950, 1, 1) + datetime.timedelta(number)


# Each scheme writes a counter that rises with play.
DOCUMENTED = [
    str,
    "{:06}".format,
    lambda n: f"{day(n):%Y-%m-%d}",
    lambda n: f"{day(n).year}.{day(n).month}.{day(n).day}",
    lambda n: f"{n + 0xA0B00:08x}",
    lambda n: f"0x{n:X}",
    lambda n: f"T{n:04}-Y{50 * n - 4000:05}",
]
OTHER_SCHEMES = [
    "{:x}".format,
    "{:04X}".format,
    lambda n: f"{n + 0xBE00:x}",
    lambda n: f"{(n - 40) * 16 + 15:x}",
    lambda n: f"BC-{9000 - n}",
    lambda n: f"{300 - n}BC" if n < 300 else f"{n - 299}AD",
    lambda n: f"Y{n - 5000}",
    lambda n: str(n / 8),
    lambda n: f"{n / 20:g}",
    lambda n: f"{n // 12}.{n % 12}",
    lambda n: f"{n % 12}_{n // 12}",
    lambda n: f"{day(n):%d-%m-%Y}",
    lambda n: f"{day(n):%m.%d.%y}",
    lambda n: f"{day(n):%d%m%Y}",
    lambda n: f"{day(n):%b_%d_%Y}",
    lambda n: f"{n // 60:02}-{n % 60:02}",
    lambda n: f"year{n // 4}_turn{n % 4}",
    lambda n: f"s.json.{9000 - n}",
]
# Only the files' times or a tick field can show that these are wrong.
HIDDEN_ORDERS = [lambda n: str(n % 13), lambda n: str(9000 - n), lambda n: str(n * 7919 % 1009)]


@st.composite
def games(draw, schemes):
    scheme = draw(st.sampled_from(schemes))
    prefix = draw(st.sampled_from(["", "save_", "state-", "game2 ", "dump.", "AutoSave_v1_"]))
    suffix = draw(st.sampled_from(["", ".sav", "_p1.txt"]))
    start, stride, count = draw(
        st.tuples(st.integers(40, 400), st.integers(1, 12), st.integers(2, 9))
    )
    names = [prefix + scheme(start + stride * index) + suffix for index in range(count)]
    return names, draw(st.integers(0, count - 1))


def outcome(names, wrong, **evidence):
    """Return the index of the reported file, or None for a refusal."""
    with tempfile.TemporaryDirectory() as home:
        try:
            return first_divergent_index(play(names, wrong, home=home, **evidence))
        except civtools.CivError:
            return None


@settings(max_examples=150)
@given(games(DOCUMENTED), st.sampled_from([0, 0.02, 60]))
def test_documented_names_give_the_first_divergent_file(game, step):
    names, wrong = game
    assert outcome(names, wrong, step=step) == wrong


@settings(max_examples=400)
@given(games(OTHER_SCHEMES))
def test_other_names_give_the_first_divergent_file_or_a_refusal(game):
    names, wrong = game
    assert outcome(names, wrong) in (wrong, None)


@settings(max_examples=100)
@given(games(HIDDEN_ORDERS), st.sampled_from([{"step": 60}, {"field": "frame"}]))
def test_a_misleading_order_is_caught_by_times_or_fields(game, evidence):
    names, wrong = game
    assert outcome(names, wrong, **evidence) in (wrong, None)
