"""The output of `replay`."""

import civtools
from tests.support import arena, assert_output, assert_snapshot, put_unit


def test_output(here):
    assert_output(
        "replay",
        "replay DEMO.SVE Athens",
        "replay DEMO.SVE Thebes -o CIVIL1.SVE --report war.html",
        "replay DEMO.SVE Athens --all",
        "replay DEMO.SVE Athens --outcomes",
        "replay DEMO.SVE Giza --outcomes",
    )


def test_errors(here):
    assert_output(
        "replay-errors",
        "replay DEMO.SVE",
        "replay DEMO.SVE Rome",
        "replay DEMO.SVE Athens --unit 99",
        "replay DEMO.SVE Athens --steal Robotics",
        "replay DEMO.SVE Giza --tribe French",
        "replay DEMO.SVE Athens --seed 1 --seed 2",
        "replay DEMO.SVE Athens --outcomes -o CIVIL1.SVE",
    )


def test_unusual_captures():
    cluster = arena([(10, 10), (11, 10), (11, 11), (10, 11), (10, 9)])
    last_city = arena([(10, 10)])
    for tile in last_city.tiles:
        tile.claim = 12
    raided = arena()
    put_unit(raided.civs[0], "Cavalry", 15, 10)
    player_rebels = arena()
    player_rebels.human.city_count = player_rebels.human.unit_count = 0
    results = [
        civtools.replay(cluster, "C0"),
        civtools.replay(last_city, "C0"),
        civtools.outcomes(last_city, "C0"),
        civtools.replay(raided, "C1", "Barbarians"),
        civtools.replay(player_rebels, "C0"),
    ]
    summaries = [str(result).partition("\n\nMain steps")[0] for result in results]
    assert_snapshot("replay-unusual", "\n\n".join(summaries) + "\n")
