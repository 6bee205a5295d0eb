"""The contents of a map, and its view as text."""

import json

import pytest
from click.testing import CliRunner

from civtools.analysis import palette
from civtools.analysis.scene import Scene, left_edge_for
from civtools.cli.main import civtools as program
from tests.support import DEMO, arena, assert_output, run


def symbol_at(x, y, *options):
    drawn = json.loads(run("map", DEMO, "--json", *options).stdout)
    return drawn["rows"][y][(x - drawn["left"]) % 80]


@pytest.mark.parametrize(
    ("x", "y", "options", "symbol"),
    [
        (24, 23, [], "G"),
        (53, 24, [], "g"),
        (25, 23, ["--layer=owners"], "6"),
        (54, 24, ["--layer=continents"], "1"),
        (25, 23, ["--layer=continents"], "2"),
        (20, 21, ["--layer=sites"], "F"),
        (50, 15, ["--layer=explored"], "-"),
        (50, 15, ["--layer=explored", "--civ=Babylonians"], "B"),
    ],
)
def test_the_terminal_map_reads_without_color(x, y, options, symbol):
    assert symbol_at(x, y, *options) == symbol


def test_the_map_is_colored_only_on_a_terminal():
    environment = {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm", "NO_COLOR": None}
    output = CliRunner().invoke(program, ["map", str(DEMO)], env=environment, color=True).stdout
    assert "48;2;{};{};{}mG".format(*palette.CIVS[6]) in output
    assert "Greeks (Athens, 8 cities)" in output
    plain = CliRunner().invoke(
        program, ["map", str(DEMO)], env=environment | {"NO_COLOR": "1"}, color=True
    )
    assert "\x1b" not in plain.stdout


def test_an_empire_across_the_date_line_is_not_split():
    save = arena([(77, 10), (79, 10), (1, 10), (3, 10), (5, 10)])
    for left in (None, left_edge_for(save, "Babylonians")):
        scene = Scene(save, left=left)
        columns = [scene.column(city.x) for city in save.civs[2].cities]
        assert columns == list(range(columns[0], columns[0] + 10, 2))
    assert columns[2] in (39, 40)


def test_output(here):
    assert_output(
        "map",
        "map DEMO.SVE",
        "map DEMO.SVE --layer owners --center Athens",
        "map DEMO.SVE --layer sites --markdown",
        "map DEMO.SVE --layer explored --civ Greeks",
    )


def test_errors(here):
    assert_output(
        "map-errors",
        "map DEMO.SVE --paintable",
        "map DEMO.SVE --paintable -o world.png --layer owners",
        "map DEMO.SVE --center Athen5",
        "map DEMO.SVE -o world.jpg",
    )
