"""`hex`."""

import json

import pytest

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
