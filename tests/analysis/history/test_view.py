"""The output of `history`."""

from civtools import replay
from tests.support import assert_output


def test_output(here):
    assert_output("history", "history DEMO.SVE", "history DEMO.SVE --since 1AD --csv")


def test_a_civil_war(here, demo):
    replay(demo, "Athens").after.write("WAR.SVE")
    assert_output(
        "history-war",
        "history WAR.SVE --since 500BC",
        "history WAR.SVE --since turn180 --all",
        "history WAR.SVE --since yesterday",
    )
