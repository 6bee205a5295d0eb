"""The output and exit status of `repair`."""

import shutil

from tests.support import assert_output, fill_sector, run
from tests.validation.damage import damaged, each_format


def test_output(here, demo):
    damaged(demo, "civs.Romans.units.4.next=6 Ur.owner=99").write("BAD.SVE")
    damaged(demo, "Ur.size=0 game.difficulty=9").write("WORSE.SVE")
    fill_sector(demo, 22, bytes(512)).write("LOST.SVE", allow_damage=True)
    (here / "SHORT.SVE").write_bytes((here / "DEMO.SVE").read_bytes()[:20_000])
    shutil.copy("DEMO.MAP", "SHORT.MAP")
    shutil.copy("DEMO.SVE", "BARE.SVE")
    assert_output(
        "repair",
        "repair DEMO.SVE",
        "repair BARE.SVE",
        "repair BAD.SVE -o CIVIL1.SVE",
        "repair WORSE.SVE --all",
        "repair LOST.SVE",
        "repair SHORT.SVE",
        "repair SHORT.SVE --from DEMO.SVE",
    )


@each_format
def test_exit_status(here, demo, options):
    damaged(demo, "Ur.owner=99").write("FIXABLE.SVE")
    damaged(demo, "Greeks.treasury=-5").write("WARN.SVE")
    damaged(demo, "game.difficulty=9").write("BAD.SVE")
    (here / "SHORT.SVE").write_bytes(b"short")
    expected = {"DEMO.SVE": 0, "FIXABLE.SVE": 0, "WARN.SVE": 0, "BAD.SVE": 1, "SHORT.SVE": 2}
    assert {name: run("repair", name, *options).exit_code for name in expected} == expected
