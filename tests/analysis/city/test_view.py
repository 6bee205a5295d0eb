"""The output of `city`."""

from civtools import patch
from tests.support import assert_output


def test_output(here, demo):
    edits = ["government=Monarchy", "Rome.size=7", "Rome.buildings-=Temple"]
    patch(demo, edits).after.write("CIVIL1.SVE")
    assert_output(
        "city",
        "city DEMO.SVE Rome",
        "city CIVIL1.SVE Rome --all",
        "city DEMO.SVE Athens --markdown",
        "city DEMO.SVE Rom3",
    )
