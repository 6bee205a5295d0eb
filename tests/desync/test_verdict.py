"""The summary and the JSON of a comparison."""

from pathlib import Path

import pytest

import civtools
from civtools.desync.discover.sources import Source
from civtools.desync.formats.registry import as_state
from civtools.desync.options import CompareOptions
from civtools.desync.verdict import compare
from civtools.desync.view import summary
from civtools.output.text import render_text
from tests.support import assert_snapshot


class Peer(Source):
    def __init__(self, name, states, with_states=True, ignore=()):
        super().__init__(
            name,
            {tick: state.checksum(CompareOptions.of(ignore)) for tick, state in states.items()},
        )
        self.digest = self.checksums.get
        if with_states:
            self.state = states.get


def peer(name, values, with_states=True):
    """One state a tick, from 1 on. A dot is a tick that the peer lacks."""
    states = {tick: as_state([each]) for tick, each in enumerate(values, 1) if each != "."}
    return Peer(name, states, with_states)


def test_the_summaries():
    documents = []
    for games in ("aaa aaa", "aaa a.a", "a b", "aa ab ac", "aaa a.b aaa aa.", "aaaa.a abbaab"):
        result = compare(list(map(peer, "ABCD", games.split())), CompareOptions(strict=False))
        documents.append(f"# {games}\n{render_text(summary(result))}\n")
    assert_snapshot("sync_summaries", "\n".join(documents))


def test_the_json():
    result = compare([peer("A", "aaaa.a"), peer("B", "abbaab")])
    expected = {"ticks_compared": 5, "ticks_unknown": 0, "absent": [], "between": ["A", "B"]}
    assert result.to_json().items() >= expected.items()


def test_a_known_divergence_is_reported_although_an_earlier_one_came_in_since():
    assert compare([peer("A", "aa"), peer("B", "bb")], at=2).first_divergence == 2


def test_without_states_there_is_no_diff():
    assert "There is no diff" in str(compare([peer("A", "a"), peer("B", "b", with_states=False)]))


def test_the_diff_leaves_out_what_the_checksums_do():
    states = [as_state({"clock": each, "gold": each}) for each in (1, 2)]
    sources = [Peer(str(state), {1: state}, ignore=["clock"]) for state in states]
    assert [
        change.path for change in compare(sources, CompareOptions.of("clock")).diffs[0].diff.changes
    ] == ["gold"]


def test_folders_of_one_name_are_distinguished(here):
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
