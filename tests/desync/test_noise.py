"""`sync noise` hides what varied, and no more."""

import gzip
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from tests.desync.games import SMALL, both, diff_of, write
from tests.support import SHARED, needs_shared, run

pytestmark = pytest.mark.usefixtures("here")


def rules_of(old, new):
    write(".", {"old": old, "new": new})
    assert run("sync", "noise", "old", "new", "-o", "rules", "--force").exit_code == 0
    assert not diff_of(old, new, ignore_from="rules")
    return civtools.sync_noise("old", "new").rules


def is_seen(old, new):
    return bool(diff_of(old, new, ignore_from="rules"))


@pytest.mark.parametrize("case", ["noise-text", "noise-kv"])
def test_a_fault_shows_through_the_rules(case):
    a, b, fault = (SMALL / case / name for name in ("a", "b", "fault"))
    told = run("sync", "noise", a, b, "-o", "rules").text
    assert "% of a state" in told
    assert not civtools.sync_compare([a, b], ignore_from="rules").diverged
    assert civtools.sync_compare([a, fault], ignore_from="rules").first_divergence == 2


def test_a_clock_is_masked_whole_and_nothing_else_on_its_line():
    line = "12:%s unit %d hp %d\n"
    rules_of(line % ("00:01", 1, 5), line % ("00:02", 1, 5))
    assert not is_seen(line % ("00:01", 2, 5), line % ("59:30", 2, 5))
    assert is_seen(line % ("00:01", 1, 5), line % ("00:02", 1, 4))


def test_a_mask_is_widened_only_over_lines_that_all_varied():
    text = "job 1 took %d ms\njob 2 took %d ms\ngold 5\n"
    assert len(rules_of(text % (1, 2), text % (3, 4))) == 1
    assert not is_seen("job 3 took 1 ms", "job 3 took 2 ms")
    rules_of(text % (1, 2), text % (3, 2))
    assert is_seen(text % (1, 2), text % (1, 3))


def test_lines_that_read_alike_are_told_apart():
    text = "clock\n  value %d\ngold\n  value %d\n"
    rules_of(text % (1, 1), text % (2, 1))
    assert is_seen(text % (1, 1), text % (2, 2))


def units(*pointers):
    return json.dumps({"u": [{"id": n, "ptr": each, "hp": 5} for n, each in enumerate(pointers)]})


def test_a_path_is_widened_only_over_records_that_all_varied():
    assert rules_of(units(1, 2, 3), units(4, 5, 6)) == ["u.*.ptr"]
    assert rules_of(units(1, 2, 3), units(4, 5, 3)) == ["u.id=0.ptr", "u.id=1.ptr"]
    assert rules_of(units(1), units(4)) == ["u.id=0.ptr"]


def test_a_lone_element_does_not_speak_for_its_kind():
    one = "<a><v><time>%d</time></v></a>"
    two = "<a><v><time>%d</time></v><v><time>7</time></v></a>"
    peers = both({}, {"1": one % 1, "2": two % 1}, {"1": one % 2, "2": two % 2})
    assert civtools.sync_noise(*peers).rules == ["a.v.0.time"]


def test_an_unordered_list_and_a_file_within_a_tick():
    files = [
        {"1/s.json": json.dumps({"seen": seen, "hp": 1}), "1/log.txt": f"pid {pid}\nhp 1\n"}
        for seen, pid in ((list("abcd"), 1), (list("dbca"), 2))
    ]
    noise = civtools.sync_noise(*both({}, *files))
    assert noise.rules[1:] == ["unordered s.json.seen"]
    assert 0 < noise.ignored < 0.1


def game(seed):
    generator = random.Random(seed)
    fields = ("time", "path", "session")
    return [{field: generator.randrange(10**9) for field in fields} for _ in range(12)]


@pytest.mark.parametrize(
    "dump",
    [
        lambda seed: json.dumps(game(seed)),
        lambda seed: "\n".join("t {time} {path} {session}".format(**each) for each in game(seed)),
        lambda seed: json.dumps(random.Random(seed).choices(range(4), k=300)),
        lambda seed: json.dumps({"gold": seed, "x": seed + 1}),
        lambda seed: random.Random(seed).randbytes(999),
        lambda seed: gzip.compress(b"{}", mtime=0) + random.Random(seed).randbytes(999),
    ],
)
def test_two_different_games_are_refused(dump):
    result = run("sync", "noise", *both({}, {"1": dump(1)}, {"1": dump(2)}), "-o", "rules")
    assert result.exit_code == 2
    assert "the same game" in " ".join(result.stderr.split())


@needs_shared
def test_real_games_that_differ_are_refused():
    with pytest.raises(civtools.CivError, match="the same game"):
        civtools.sync_noise(SHARED / "saves" / "romans", SHARED / "saves" / "babylon")


def test_random_names_are_masked_on_every_line_of_their_kind():
    case = SMALL / "random-unit-names"
    noise = civtools.sync_noise(*sorted((case / "sound").iterdir()))
    Path("rules").write_text(str(noise))
    (change,) = civtools.diff(*sorted((case / "fault").iterdir()), ignore_from="rules").changes
    assert change.old.endswith("Granary")
    assert change.new.endswith("Archer")


def test_names_with_different_numbers_of_words():
    text = "unit 1 is called %s, hp 5 of 10\nunit 2 is called %s, hp 5 of 10\n"
    assert len(rules_of(text % ("Old Foxes", "Elk"), text % ("Ram", "Red Owls"))) == 1
    assert not is_seen(text % ("A B C", "D"), text % ("E", "F"))


def test_a_word_that_did_not_vary_stays_visible_beside_one_that_did():
    rules_of("state ok by ann today\n", "state ok by bob today\n")
    assert is_seen("state ok by ann today\n", "state bad by bob today\n")
    assert is_seen("state ok by ann today\n", "state ok by bob never\n")


LAYOUTS = {
    "json": lambda rows: json.dumps([{"name": name, "value": value} for name, value in rows]),
    "xml": lambda rows: "<a>{}</a>".format("".join(f'<v k="{k}">{v}</v>' for k, v in rows)),
    "ini": lambda rows: "[s]\n" + "".join(f"{name}={value}\n" for name, value in rows),
    "log": lambda rows: "".join(f"{name} is {value}\n" for name, value in rows),
    "dump": lambda rows: "".join(f"{name}\n  value: {value}\n" for name, value in rows),
}


@settings(max_examples=60)
@given(
    st.sampled_from(list(LAYOUTS)), st.lists(st.integers(0, 3), min_size=4, max_size=4), st.data()
)
def test_whatever_did_not_vary_is_still_seen(layout, values, data):
    noisy, faulty = data.draw(st.permutations(range(4)))[:2]

    def state(*changed):
        bumped = [value + 10 * (index in changed) for index, value in enumerate(values)]
        return LAYOUTS[layout](zip(["gold", "hp", "mood", "x"], bumped, strict=True))

    rules_of(state(), state(noisy))
    assert is_seen(state(), state(noisy, faulty))
