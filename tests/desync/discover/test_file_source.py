"""Ticks whose bytes are equal on all peers are not parsed, and that hides nothing."""

from pathlib import Path

import pytest

import civtools
from civtools.desync.formats.json_state import JsonState


def write_peers(**states):
    for peer, texts in states.items():
        Path(peer).mkdir()
        for tick, text in enumerate(texts):
            Path(peer, f"tick{tick}.json").write_text(text)
    return list(states)


def test_only_the_first_tick_and_the_one_that_differs_are_parsed(here, monkeypatch):
    parsed = set()
    parse = JsonState.parse
    monkeypatch.setattr(JsonState, "parse", lambda state: parsed.add(state.data) or parse(state))
    same = [f"[{tick}]" for tick in range(9)]
    found = civtools.sync_compare(write_peers(a=[*same, "[20]"], b=[*same, "[21]"]))
    assert found.first_divergence == 9
    assert parsed == {b"[0]", b"[20]", b"[21]"}


def test_a_third_peer_with_other_bytes_is_compared_by_its_values(here):
    peers = write_peers(a=["[1]", "[2]"], b=["[1]", "[2]"], c=["[ 1 ]", "[3]"])
    found = civtools.sync_compare(peers)
    assert found.first_divergence == 1
    assert found.last_agreed == 0
    assert found.groups == [["a", "b"], ["c"]]


def test_empty_files_on_all_peers_give_no_verdict(here):
    with pytest.raises(civtools.CivError, match="could not be read"):
        civtools.sync_compare(write_peers(a=["[1]", ""], b=["[1]", ""]))


def test_what_did_not_count_is_told_of_every_tick(here):
    texts = [f'{{"a": {tick}, "b": 0}}' for tick in range(40)]
    spaced = [f" {text}" for text in texts]
    spaced[1] = '{"b": 0, "a": 1}'
    assert "key_order" in civtools.sync_compare(write_peers(a=texts, b=spaced)).discounted
