"""What a Python game holds: unequal values never get one checksum, and equal ones always do."""

import copy
import datetime
import enum
import itertools
import json
import os
import pickle
import random
import subprocess
import sys
import threading
import weakref
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civtools.desync.formats.values import as_json
from tests.desync.diff.test_documents import documents
from tests.support import ROOT

Colour = enum.Enum("Colour", "RED")
Rank = enum.IntEnum("Rank", "FIRST")


@dataclass
class Move:
    target: object


@dataclass
class Attack:
    target: object


@dataclass
class Hasty(Move):
    def __post_init__(self):
        self.speed = self.target
        self.target = 0


@dataclass(frozen=True, slots=True)
class Spot:
    x: int


class Pair(NamedTuple):
    x: int


class Thing:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Slotted:
    __slots__ = ("hp",)

    def __init__(self, hp):
        self.hp = hp


class Board:
    """It pickles only its constructor's arguments, as PettingZoo's games do."""

    def __init__(self, size, cells=()):
        self.size = size
        self.cells = list(cells)
        self.lock = threading.Lock()

    def __getstate__(self):
        return {"size": self.size}


class Counted(random.Random):
    def __init__(self, seed, draws=0):
        super().__init__(seed)
        self.draws = draws


class Deck(list):
    pass


def labelled(container, label):
    container.label = label
    return container


def adder(number):
    return lambda other: other + number


def unequal_values():
    shared = Thing()
    return [
        *(
            1,
            1.0,
            True,
            "1",
            Rank.FIRST,
            Decimal("1"),
            Decimal("1.0"),
            Fraction(1),
            1j,
            b"\1",
            "01",
        ),
        *({(Thing(a=Thing(b=Thing(c=hp))),): 0} for hp in (1, 2)),
        *(Colour.RED, "RED", Move, Attack, len, abs, adder(1), adder(2), range(1), range(2)),
        *(Move(7), Attack(7), {"target": 7}, Hasty(1), Hasty(2), Spot(1), Spot(2), Pair(1)),
        *([1], {1}, frozenset({1}), deque([1]), deque([1], 5), Deck([1]), Slotted(1), Slotted(2)),
        *(labelled(Deck([1]), "a"), labelled(Counter(a=1), "a"), labelled(Move(7), "a")),
        *({1: 0}, {"1": 0}, {True: 0}, {(1,): 0}, {Spot(1): 0}, {Rank.FIRST: 0}, {Thing(): 0}),
        *({1: 0, "2": 0}, {"1": 0, 2: 0}, {1: 0, "1": 1}, {1: 1, "1": 0}),
        *(OrderedDict(a=1, b=1), OrderedDict(b=1, a=1), {"a": 1, "b": 1}),
        *(Counter(a=1), defaultdict(int, a=1), Counter({"@class": 1}), Counter({"@class": 2})),
        *(random.Random(1), random.Random(2), datetime.date(1, 1, 1), datetime.date(1, 1, 2)),
        *(Board(3), Board(3, "x"), Counted(1), Counted(2), Counted(1, draws=1)),
        *([shared, shared], [Thing(), Thing()], [shared, weakref.ref(shared)]),
    ]


@pytest.mark.parametrize("convert", [None, vars])
def test_unequal_values_are_written_differently(convert):
    values = [each for each in unequal_values() if not (convert and isinstance(each, Board))]
    texts = [json.dumps(json.loads(as_json([each], convert)), sort_keys=True) for each in values]
    for (one, text), (other, other_text) in itertools.combinations(
        zip(values, texts, strict=True), 2
    ):
        assert text != other_text, (one, other)


def test_the_caches_of_standard_types_do_not_count():
    used = Path("a", "b")
    assert {used: str(used)}
    assert as_json(used) == as_json(Path("a", "b"))


def test_equal_values_are_written_alike():
    assert as_json(unequal_values()) == as_json(unequal_values())
    spot = Spot(1)
    row = [1]
    assert as_json([spot, spot, row, row]) == as_json([Spot(1), Spot(1), (1,), [1]])


@given(documents)
def test_plain_data_comes_out_as_it_is(document):
    assert as_json(document) == json.dumps(document, separators=(",", ":")).encode()


def test_a_change_is_named_by_attributes_and_keys():
    old, new = (Thing(units={3: Slotted(hp)}, by=defaultdict(int, a=hp)) for hp in (1, 2))
    assert str(civtools.diff(old, new)) == "units.3.hp: 1 -> 2\nby.a: 1 -> 2"


def ring(size):
    """Objects that know the next, the model, and a set of their neighbours."""
    model = Thing(name="ring")
    nodes = [Thing(name=f"n{number}", model=model, hp=1) for number in range(size)]
    for number, node in enumerate(nodes):
        node.next = nodes[(number + 1) % size]
        node.near = {nodes[number - 1], node.next}
    model.first = nodes[0]
    return model, nodes


@given(st.integers(2, 150), st.data())
def test_cycles_and_long_chains_are_walked_whole(size, data):
    model, nodes = ring(size)
    before = civtools.sync_checksum(model)
    assert civtools.sync_checksum(ring(size)[0]) == before
    data.draw(st.sampled_from(nodes)).hp = 2
    assert civtools.sync_checksum(model) != before


def test_a_list_that_holds_itself():
    loop = []
    loop.append({"in": loop})
    assert json.loads(as_json(loop)) == [{"in": "<same as .>"}]


@pytest.mark.slow
def test_copies_and_other_hash_seeds_give_the_same():
    script = """
from tests.desync.formats.test_values import *
print(civtools.sync_checksum([ring(9)[0], {"a", "b", "c"}, {Spot(1), Spot(2), ("x", "y")}]))"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
    model, _ = ring(9)
    assert (
        as_json(model)
        == as_json(copy.deepcopy(model))
        == as_json(pickle.loads(pickle.dumps(model)))
    )


def test_numpy_values():
    values = [
        *(numpy.zeros(2, kind) for kind in ("int8", "int64", "float32", "float64")),
        *(numpy.zeros(shape) for shape in ((0, 2), (0, 3))),
        *(numpy.float64(0), numpy.float32(0), 0.0, [0.0, 0.0], {numpy.int8(1): 0}, {1: 0}),
        *(numpy.random.default_rng(seed) for seed in (1, 2)),
        *(numpy.random.RandomState(seed) for seed in (1, 2)),
    ]
    assert len({as_json(value) for value in values}) == len(values)
    assert as_json(values) == as_json(copy.deepcopy(values))


def test_what_pickle_refuses_is_named_and_can_be_converted():
    game = {"units": [Move(threading.Lock())]}
    with pytest.raises(civtools.CivError, match=r"units\.0\.target: a lock cannot be written"):
        as_json(game)
    assert b'"@state":false' in as_json(game, lambda lock: lock.locked())
