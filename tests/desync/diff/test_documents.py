import copy
import hashlib
import json
import math
import random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from civtools import CivError, diff
from civtools.common import limits
from civtools.desync.diff import binary
from civtools.desync.diff.sequences import Stretch
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.registry import as_state
from civtools.desync.options import CompareOptions
from tests.support import SHARED, needs_shared, run


def found(old, new, ignore=()):
    return [(change.path, change.kind) for change in diff(old, new, ignore).changes]


def hints(old, new):
    return [hint.kind for hint in diff(old, new).hints]


def ships(count=30, **fields):
    return {"ships": [{"id": n, "name": f"S{n}", "hp": 10, **fields} for n in range(count)]}


def test_spacing_line_ends_marks_and_key_order_do_not_count():
    plain, dressed = (
        JsonState({".json": b'{"a":1,"b":["\\u00e9",1e2]}'}),
        JsonState({".json": '\ufeff{\r\n "b": ["é", 100.0],\r\n "a": 1}'.encode()}),
    )
    assert diff(plain, dressed).equal
    assert dressed.checksum() == hashlib.sha256(b'{"a":1,"b":["\\u00e9",100.0]}').hexdigest()


@pytest.mark.parametrize(
    ("old", "new"),
    [(1, 1.0), (1, True), (0, False), (0.0, -0.0), (None, "null"), ([], {}), ("1", 1)],
)
def test_types_count(old, new):
    assert found({"__a": [{"b": old}]}, {"__a": [{"b": new}]}) == [("__a.0.b", "changed")]


def test_changes_come_in_the_order_of_the_document():
    old = {"z": 1, "list": [{"gone": 1, "b": "x\ny"}], "inner": {"__a": 1, "b": 0.0}, "gone": 1}
    new = {"new": 1, "z": "1", "list": [{"b": "x\nz"}], "inner": {"c": 1, "__a": 2, "b": -0.0}}
    assert [(each.text, each.retyped) for each in diff(old, new).changes] == [
        ('z: 1 -> "1"', True),
        ("list.0.gone: removed 1", False),
        ('list.0.b: "x\\ny" -> "x\\nz"', False),
        ("inner.__a: 1 -> 2", False),
        ("inner.b: 0.0 -> -0.0", False),
        ("inner.c: added 1", False),
        ("gone: removed 1", False),
        ("new: added 1", False),
    ]


@pytest.mark.parametrize("level", ['{"a": %s}', "[%s]"])
def test_the_deepest_document_is_walked_to_its_end(level):
    old, new = "1", "2"
    for _ in range(limits.JSON_DEPTH):
        old, new = level % old, level % new
    (change,) = diff(json.loads(old), json.loads(new)).changes
    assert change.path.count(".") == limits.JSON_DEPTH - 1
    assert change.old == 1
    assert change.new == 2


def test_nan_equals_itself():
    assert found({"a": math.nan, "b": 1}, {"a": math.nan, "b": 2}) == [("b", "changed")]


def test_a_repeated_key_is_not_guessed_at():
    with pytest.raises(CivError, match="'a' appears twice"):
        JsonState({".json": b'{"a": 1, "a": 2}'})


@pytest.mark.parametrize("key", ["id", "unitId", "name", "hp"])
def test_one_removed_record_is_one_change(key):
    old = [{key: str(n), "x": n % 3} for n in range(50)]
    path = "7" if key == "hp" else f"{key}=7"
    assert found(old, old[:7] + old[8:]) == [(path, "removed")]


def test_a_shift_without_ids_is_two_changes():
    assert found(list(range(100)), [*range(1, 100), 500]) == [("0", "removed"), ("99", "added")]


@pytest.mark.parametrize(
    "items", [list(range(40)), ships()["ships"], [[1, 2], [2, 1], [1, 2], [0]]]
)
def test_another_order_is_one_finding(items):
    old, new = {"all": items}, {"all": items[::-1]}
    assert found(old, new) == [("all", "reordered")]
    assert hints(old, new) == ["reordered"]


def test_counts_matter_to_an_order():
    assert "reordered" not in dict(found([1, 2, 1], [1, 2, 2])).values()


def test_float_drift():
    assert hints([0.1 + 0.2], [0.3]) == ["float_drift"]
    assert hints([0.3], [0.3001]) == []


def test_only_names():
    old, new = [{"name": "Argo", "x": 1}], [{"name": "Fram", "x": 1}]
    assert found(old, new) == [("0.name", "changed")]
    assert hints(old, new) == ["names_only"]
    assert hints(old, [{"name": "Fram", "x": 2}]) == []


def test_one_field_across_many_records_is_one_finding_that_holds_them_all():
    result = diff(ships(), ships(hp=9))
    assert [(c.path, c.kind, len(c.members)) for c in result.changes] == [
        ("ships.*.hp", "grouped", 30)
    ]
    assert [hint.kind for hint in result.hints] == ["same_field"]
    assert result.to_json()["changes"][0]["changes"][29]["path"] == "ships.id=29.hp"


@pytest.mark.parametrize(
    "path", ["ships.*.hp", "ships[*].hp", "ships", "ships.id=3", "ships.3.hp", "*"]
)
def test_ignoring(path):
    new = ships()
    new["ships"][3]["hp"] = 1
    assert found(ships(), new, [path]) == []
    assert len(found(ships(), new, ["ships.*.name"])) == 1


def test_bytes():
    old = bytes(100)
    new = old[:10] + b"\1\0\1" + old[13:90] + b"\2" + old[91:] + b"end"
    assert found(old, new) == [
        ("bytes.10-12", "changed"),
        ("bytes.90", "changed"),
        ("bytes.100-102", "added"),
    ]
    assert found(old, new[:100], ["bytes.8-15", "bytes.90"]) == []


keys = st.sampled_from(["id", "name", "a", "0", "a.b", "*", "", "é =%"])
scalars = st.sampled_from([0, 1, 2, 1.0, 0.0, -0.0, True, False, None, "1", "a", math.nan])
documents = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)
ignored = st.lists(
    st.lists(st.sampled_from(["*", "a", "0", "1", "id", "id=1"]), min_size=1, max_size=3).map(
        ".".join
    ),
    max_size=2,
)


@st.composite
def near_twins(draw):
    old = draw(documents)
    holder = [copy.deepcopy(old)]
    parent, key = holder, 0
    while isinstance(parent[key], dict | list) and parent[key] and draw(st.integers(0, 4)):
        parent = parent[key]
        key = draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
    value = parent[key]
    turned = (
        dict(reversed(value.items()))
        if isinstance(value, dict)
        else value[::-1]
        if isinstance(value, list)
        else value
    )
    parent[key] = draw(documents | st.just(turned))
    return as_state(old), as_state(holder[0])


@settings(max_examples=500)
@given(near_twins(), ignored)
def test_checksums_differ_exactly_when_the_diff_finds_something(states, ignore):
    old, new = states
    ignore = sorted(set(ignore))
    assert diff(old, new, ignore).equal == (
        old.checksum(CompareOptions.of(ignore)) == new.checksum(CompareOptions.of(ignore))
    )


@settings(max_examples=300)
@given(near_twins())
def test_every_path_can_be_pasted_into_get(states):
    old, new = states
    for change in diff(old, new).leaves():
        state, value = (old, change.old) if change.kind == "removed" else (new, change.new)
        there = state.get(change.path)
        assert change.kind == "reordered" or json.dumps(there) == json.dumps(value)


@given(
    st.binary(max_size=12),
    st.binary(max_size=12),
    st.sampled_from([[], ["bytes.0-5"], ["bytes.3"]]),
)
def test_the_same_holds_for_bytes(old, new, ignore):
    assert diff(old, new, ignore).equal == (
        as_state(old).checksum(CompareOptions.of(ignore))
        == as_state(new).checksum(CompareOptions.of(ignore))
    )


@needs_shared
def test_the_real_states_differ_in_seven_places():
    result = run(
        "diff",
        *(SHARED / "states" / f"c7-{when}-roads.json" for when in ("before", "after")),
        "--json",
    )
    assert [
        (change["path"], change["kind"]) for change in json.loads(result.stdout)["changes"]
    ] == [
        (f"gameData.map.tiles.{index}.overlays", "added")
        for index in (649, 650, 651, 690, 728, 729, 767)
    ]


def test_a_large_list_is_paired_by_its_ids():
    states = [ships(8000), ships(8000)]
    del states[1]["ships"][5]
    states[1]["ships"][4000]["hp"] = 10.0
    old, new = map(as_state, states)
    assert found(old, new) == [("ships.id=5", "removed"), ("ships.id=4001.hp", "changed")]


@settings(max_examples=150)
@given(
    st.integers(0, 99), st.lists(st.tuples(*[st.integers(0, n) for n in (4000, 9, 9)]), max_size=4)
)
def test_large_binary_changes_turn_the_old_bytes_into_the_new(seed, edits):
    generator = random.Random(seed)
    old = generator.randbytes(4000)
    new = bytearray(old)
    for offset, removed, added in edits:
        new[offset : offset + removed] = generator.randbytes(added)
    with patch.multiple(binary, _PIECE=300, _BLOCK=40, _ANCHOR=8):
        whole = Stretch(range(len(old)), range(len(new)))
        spans = list(binary._spans(old, bytes(new), whole))
    rebuilt = bytearray(old)
    for span in reversed(spans):
        rebuilt[span.old.start : span.old.stop] = new[span.new.start : span.new.stop]
    assert rebuilt == new
    assert sum(len(span.old) + len(span.new) for span in spans) < 1000
