"""Looking up the fields of the format."""

import random
from itertools import product

import pytest

import civtools
from civformats.editions import EDITIONS
from civtools import fields
from tests.support import assert_output


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_fields_cover_each_byte_once(edition):
    offsets = [
        row.offset + sum(steps) + byte
        for row in fields(edition=edition)
        for steps in product(*(range(0, items * step, step) for items, step in row.dimensions))
        for byte in range(row.size)
    ]
    assert sorted(offsets) == list(range(EDITIONS[edition].layout.size))


def test_every_field_has_a_meaning():
    assert [row.path for row in [*fields(), *fields("tiles")] if not row.description] == []


@pytest.mark.parametrize("offset", random.Random(1).sample(range(37856), 20))
def test_an_offset_leads_to_a_path_that_hex_agrees_with(demo, offset):
    (row,) = fields(str(offset))
    (labelled,) = civtools.hex(demo, row.path).fields
    assert labelled.offset == row.offset
    assert row.offset <= offset < row.offset + row.size


@pytest.mark.parametrize(
    ("word", "path", "offset"),
    [
        ("treasury", "civs.*.treasury", 0x138),
        ("money", "civs.*.treasury", 0x138),
        ("Tax rate", "civs.*.tax_rate", 0x738),
        ("veteran", "civs.*.units.*.status", 0x26C0),
        ("civs.Greeks.treasury", "civs.*.treasury", 0x138),
        ("civs.6.treasury", "civs.6.treasury", 0x144),
        ("civs.1.units.2.home", "civs.1.units.2.home", 0x26C0 + 130 * 12 + 11),
        ("tiles.1,1.explored", "tiles.1,1.explored", 0x56C0 + 51),
    ],
)
def test_the_best_match_is_first(word, path, offset):
    assert fields(word)[0][:2] == (path, offset)


def test_the_french_edition_has_later_offsets():
    assert fields("game.options", edition="French")[0].offset == 0x8AA4 + 56


def test_output():
    assert_output(
        "fields",
        "fields government",
        "fields unit_types",
        "fields 0x150F --csv",
        "fields tresury",
        "fields cities.128.size",
    )
