"""`hex`."""

import json

import pytest

import civtools
from tests.support import DEMO, assert_output, run


def hex_row(place):
    return json.loads(run("hex", DEMO, place, "--json").stdout)["fields"][0]


@pytest.mark.parametrize(
    ("offset", "path"),
    [
        (0x144, "civs.Greeks.treasury"),
        (0x150F, "cities.Rome.size"),
        (0x56C0 + 51, "tiles.1,1.explored"),
        (0x7674, "history.0.civ"),
    ],
)
def test_it_maps_offsets_and_paths_both_ways(offset, path):
    assert hex_row(hex(offset))["path"] == hex_row(offset)["path"] == path
    assert hex_row(path)["offset"] == offset


def test_output(here):
    assert_output(
        "hex",
        "hex DEMO.SVE 0x145",
        "hex DEMO.SVE tiles.18,20.city",
        "hex DEMO.SVE civs.Greeks.name",
        "hex DEMO.SVE civs.Greeks.units.0 --markdown",
        "hex DEMO.SVE 37856",
        "hex DEMO.SVE civs.Greeks.color",
    )


def test_a_range_has_each_byte_once(demo):
    data = b"".join(row.data for row in civtools.hex(demo, "0-0xFFFF").fields)
    assert data == demo.sve_bytes()


@pytest.mark.parametrize("size", [1, 0x145, 37000, 40000])
@pytest.mark.parametrize("place", [None, "0-99999"])
def test_a_file_of_the_wrong_length_shows_exactly_its_bytes(here, demo, size, place):
    data = (2 * demo.sve_bytes())[:size]
    (here / "BAD.SVE").write_bytes(data)
    dump = civtools.hex("BAD.SVE", place)
    assert b"".join(row.data for row in dump.fields) == data
    assert "not a valid SVE" in dump.notes[0]


def test_ranges_and_short_files(here, demo):
    (here / "SHORT.SVE").write_bytes(demo.sve_bytes()[:0x145])
    assert_output(
        "hex_ranges",
        "hex DEMO.SVE 0x1508-0x1513",
        "hex DEMO.SVE 9-3",
        "hex SHORT.SVE 0x140-0x150",
        "hex SHORT.SVE game.options",
    )
