"""The output of `inspect`."""

from pathlib import Path

import civtools
from tests.support import assert_output, run


def test_each_section(here):
    arguments = [
        "",
        "civs",
        "cities",
        "cities Greeks --sort -stored_food --all",
        "units Romans",
        "diplomacy",
        "diplomacy Greeks --sort state",
        "advances Chinese",
        "wonders --markdown",
        "economy --all",
        "spaceships",
        "sites",
        "Greeks",
        "Athens",
        "cities Romans --csv",
        "cities -o cities.csv",
    ]
    assert_output("inspect", *(f"inspect DEMO.SVE {each}".strip() for each in arguments))


def test_errors_and_missing_data(here, demo):
    Path("NOMAP.SVE").write_bytes(demo.sve)
    demo.cities["Rome"].production = 99
    Path("DEMO.SVE").write_bytes(demo.sve)
    assert_output(
        "inspect-errors",
        "inspect NOMAP.SVE cities Romans",
        "inspect DEMO.SVE economy",
        "inspect DEMO.SVE French",
        "inspect DEMO.SVE score Greeks",
        "inspect DEMO.SVE sites Rome",
        "inspect . --sort size",
    )


def test_a_city_in_disorder_is_listed_once(demo):
    demo.cities["Athens"].disorder = True
    lines = str(civtools.inspect(demo, "cities")).splitlines()
    assert lines[-2:] == ["In civil disorder: Athens", "Civil disorder next turn: Babylon"]


def test_a_csv_file_is_written_with_or_without_the_csv_option(here):
    assert run("inspect", "DEMO.SVE", "--csv", "-o", "x.csv").text == "Wrote x.csv."
    assert Path("x.csv").read_text() == run("inspect", "DEMO.SVE", "--csv").stdout
