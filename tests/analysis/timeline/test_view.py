"""The output of `timeline`."""

from civtools import patch, replay
from tests.support import assert_output


def test_output(here, demo):
    later = patch(demo, ["game.turn+=10", "game.year+=200"]).after
    replay(later, "Athens").after.write("CIVIL0.SVE")
    (here / "BAD.SVE").write_bytes(b"short")
    assert_output(
        "timeline",
        "timeline .",
        "timeline . Greeks.gold",
        "timeline . civs.*.rank",
        "timeline . --csv",
        "timeline . --csv --markdown",
        "timeline . --game 5",
    )
