"""One log with many ticks."""

import gzip
import json

import pytest

import civtools
from tests.desync.games import SMALL, write
from tests.support import run

pytestmark = pytest.mark.usefixtures("here")
LOG = "game 1.0\nTurn 1\n  gold 5\nTurn 2\n  gold 6\nTurn 4\n  gold 7\n"
TURN = r"^Turn (\d+)"


def compare(a, b, **options):
    write(".", {"a.log": a, "b.log": b})
    return civtools.sync_compare(["a.log", "b.log"], **options)


@pytest.mark.parametrize(
    "dress",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_line_starts_a_tick(dress):
    assert compare(LOG, dress(LOG), tick_line=TURN).ticks_compared == 3
    found = compare(LOG, dress(LOG.replace("6", "9")), tick_line=TURN)
    assert found.last_agreed == 1
    assert found.first_divergence == 2
    assert str(found.diffs[0].diff) == 'lines.2 (Turn 2): "gold 6" -> "gold 9"'


def test_a_tick_that_only_one_log_has_in_its_middle_is_a_divergence():
    assert (
        compare(LOG, LOG.replace("Turn 4", "Turn 3\nTurn 4"), tick_line=TURN).first_divergence == 3
    )
    assert compare(LOG, LOG + "Turn 5\n", tick_line=TURN, strict=False).coverage.missing == {
        "a.log": [5]
    }


def test_what_stands_before_the_first_tick_counts():
    other = LOG.replace("1.0", "1.1")
    with pytest.raises(civtools.CivError, match="before the first tick"):
        compare(LOG, other, tick_line=TURN)
    assert compare(LOG, other, tick_line=TURN, ignore_lines="^game").discounted == ["rules"]


def test_a_log_that_goes_back_or_has_no_tick_is_refused():
    with pytest.raises(civtools.CivError, match="line 8: the log goes back from tick 4 to 2"):
        compare(LOG, LOG + "Turn 2\n", tick_line=TURN)
    with pytest.raises(civtools.CivError, match="no line of it has a tick"):
        compare(LOG, LOG, tick_line="Round (.)")


def test_logs_in_folders_and_in_journals():
    write(".", {"a/game.log": LOG, "b/game.log": LOG.replace("7", "8")})
    assert run("sync", "record", "j", "a/game.log", "--tick-line", TURN).exit_code == 0
    for first in ("a", "j"):
        assert civtools.sync_compare([first, "b"], tick_line=TURN).first_divergence == 4


def test_json_lines():
    def lines(hp):
        events = [{"t": 1, "hp": 5}, {"t": 2, "hp": 5}, {"t": 2, "hp": hp}, {"t": 3, "hp": 5}]
        return "".join(f"{json.dumps(event)}\n" for event in events)

    found = compare(lines(5), lines(4)[:-5], tick_field="t")
    assert found.first_divergence == 2
    assert str(found.diffs[0].diff) == "1.hp: 5 -> 4"
    assert compare(lines(5), lines(5).replace(" ", ""), tick_field="t").discounted == ["spacing"]
    with pytest.raises(civtools.CivError, match="line 4 could not be read"):
        compare(lines(5), lines(5)[:-5], tick_field="t")


def test_only_the_last_game_of_a_log_is_compared():
    logs = sorted((SMALL / "older-game-in-log").iterdir())
    found = civtools.sync_compare(logs, tick_line=TURN)
    assert found.first_divergence == 15
    assert "a.log starts with older games. Only its last game, from line 33" in str(found)


def test_a_header_before_each_game_does_not_make_the_result_inconclusive():
    older = "game 1.0\nTurn 1\nTurn 3\nTurn 2\n"
    assert compare(older + LOG, LOG, tick_line=TURN).ticks_compared == 3
