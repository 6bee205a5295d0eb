"""A diff as a value."""

from dataclasses import FrozenInstanceError

import pytest

from civtools import diff


def test_an_equal_diff_is_false_and_empty():
    result = diff({"a": 1}, {"a": 1}, ["unused"])
    assert result.notes
    assert not bool(result)
    assert len(result) == 0


def test_the_length_of_a_diff_counts_a_group_once():
    result = diff({"a": 1, "grid": [0] * 300}, {"a": 2, "grid": [1] * 300})
    assert bool(result)
    assert len(result) == 2
    assert result.size == 301


def test_with_notes_returns_a_copy():
    result = diff({"a": 1}, {"a": 2}, ["unused"])
    noted = result.with_notes(["Mine."])
    assert noted.changes == result.changes
    assert noted.notes == ["Mine."]
    with pytest.raises(FrozenInstanceError):
        result.notes = []
