"""The output of `explain`."""

from civtools import patch, replay
from tests.support import assert_output


def test_output(here, demo):
    war = replay(demo, "Athens", seed=5).after
    war.write("WAR.SVE")
    patch(war, ["civs.3.gold+=1", "Ur.food=7"]).after.write("WRONG.SVE")
    patch(war, ["game.turn+=3", "game.year+=60", "Ur.food=7"], raw=True).after.write("LATER.SVE")
    assert_output(
        "explain",
        "explain DEMO.SVE DEMO.SVE",
        "explain DEMO.SVE WAR.SVE",
        "explain DEMO.SVE WRONG.SVE",
        "explain DEMO.SVE LATER.SVE",
        "explain DEMO.SVE LATER.SVE --all",
        "explain LATER.SVE DEMO.SVE",
    )
