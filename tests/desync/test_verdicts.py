"""Each sentence and key of a verdict."""

from pathlib import Path

import pytest

import civtools
from civtools.desync.discover.sources import Source
from civtools.desync.formats.registry import as_state
from civtools.desync.options import CompareOptions
from civtools.desync.verdict import compare


class Peer(Source):
    def __init__(self, name, states, with_states=True, ignore=()):
        super().__init__(name, {tick: state.checksum(ignore) for tick, state in states.items()})
        self.digest = self.checksums.get
        if with_states:
            self.state = states.get


def peer(name, values, with_states=True):
    """One state a tick, from 1 on. A dot is a tick that the peer lacks."""
    states = {tick: as_state([each]) for tick, each in enumerate(values, 1) if each != "."}
    return Peer(name, states, with_states)


@pytest.mark.parametrize(
    ("games", "lines"),
    [
        (["aaa", "aaa"], ["A and B are in sync through tick 3 (3 ticks compared)."]),
        (
            ["aaa", "a.a"],
            ["A and B are in sync through tick 3 (2 ticks compared, 1 not compared)."],
        ),
        (
            ["a", "b"],
            [
                "First divergence at tick 1.",
                "No earlier tick is agreed.",
                "The peers: A against B.",
            ],
        ),
        (
            ["aa", "ab", "ac"],
            [
                "First divergence at tick 2.",
                "Last agreed at tick 1.",
                "It is a tie: A against B against C.",
            ],
        ),
        (
            ["aaa", "a.b", "aaa", "aa."],
            [
                "First divergence at tick 3.",
                "Last agreed at tick 1.",
                "The odd one out: B (A and C against B).",
                "Unknown at that tick: D.",
                "1 earlier tick could not be compared.",
            ],
        ),
    ],
)
def test_the_verdict(games, lines):
    found = compare(list(map(peer, "ABCD", games)), CompareOptions(strict=False))
    assert list(found.verdict()) == lines


def test_the_aftermath_and_the_json():
    found = compare([peer("A", "aaaa.a"), peer("B", "abbaab")])
    assert list(found.aftermath()) == [
        "Changes by tick: 2: 1, 3: 1, 4: 0, 6: 1.",
        "The peers agree again at tick 4.",
    ]
    assert (
        found.to_json().items()
        >= {"ticks_compared": 5, "ticks_unknown": 0, "absent": [], "between": ["A", "B"]}.items()
    )


def test_a_known_divergence_is_told_although_an_earlier_one_came_in_since():
    assert compare([peer("A", "aa"), peer("B", "bb")], at=2).first_divergence == 2


def test_without_states_there_is_no_diff():
    assert "There is no diff" in str(compare([peer("A", "a"), peer("B", "b", with_states=False)]))


def test_the_diff_leaves_out_what_the_checksums_do():
    states = [as_state({"clock": each, "gold": each}) for each in (1, 2)]
    sources = [Peer(str(state), {1: state}, ignore=["clock"]) for state in states]
    assert [
        change.path for change in compare(sources, CompareOptions.of("clock")).diffs[0].diff.changes
    ] == ["gold"]


def test_folders_of_one_name_are_told_apart(here):
    for parent in "ab":
        Path(parent, "run").mkdir(parents=True)
        Path(parent, "run", "1.json").write_text(f'"{parent}"')
    assert civtools.sync_compare(["a/run", "b/run"]).groups == [[str(Path(p, "run"))] for p in "ab"]


@pytest.mark.parametrize(
    ("games", "unknown"), [(["aa..a.a", "aa..a.a"], 3), (["aa..a.a", "aa..b.a"], 2)]
)
def test_ticks_that_were_overwritten_unseen_are_counted(games, unknown):
    sources = list(map(peer, "AB", games))
    for source in sources:
        source.overwritten = (1, 7)
    assert compare(sources, CompareOptions(strict=False)).ticks_unknown == unknown
