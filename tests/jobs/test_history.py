import json

from civformats.history import Kind
from civsamples.demo import found_city, start_civ
from civtools import history, replay
from civtools.model.geometry import Position
from civtools.rules.log import log
from tests.support import SHARED, arena, needs_shared, real, run


def told(save):
    return [str(event) for event in history(save)]


@needs_shared
def test_it_agrees_with_the_games_own_printout():
    printout = (SHARED / "saves" / "conquest" / "REPLAY.TXT").read_text().upper().splitlines()[50:]
    ours = [line.upper() for line in told(real("conquest/CIVIL3.SVE"))]
    assert (len(ours), ours) == (39, printout[:39])


@needs_shared
def test_a_slot_with_three_lives():
    lines = told(real("schism/CIVIL9.SVE"))
    assert "3800 BC: English civilization destroyed by Indians" in lines
    assert "1410 AD: Aztecs make peace with Greeks" in lines


def test_each_entry_bears_the_tribe_of_its_day(demo):
    after = replay(demo, "Athens", seed=3).after
    log(after, Kind.GOVERNMENT, civ=3, government=2)
    lines = told(after)
    assert "3580 BC: German civilization destroyed by Greeks" in lines
    assert "3000 BC: French civilization destroyed by Greeks" in lines
    assert lines[-1] == f"400 BC: {after.civs[3].name} change to Monarchy"


def test_a_slot_taken_without_an_entry_is_not_guessed_at():
    save = arena()
    found_city(start_civ(save, 4), "Thebes", Position(40, 40), 1).owner = 1
    log(save, Kind.WAR, sides=0x41)
    save.civs[3].unit_count = 1
    after = replay(save, "C0").after
    assert told(after)[-3:-1] == [
        "2000 BC: Egyptians found the city of Thebes",
        "2000 BC: Egyptians or Aztecs declare war on Romans",
    ]


def test_a_damaged_log_is_told_as_far_as_it_goes(here, demo):
    demo.game.history[6] = 0
    demo.write("CUT.SVE")
    assert run("history", "CUT.SVE").text.startswith(
        "4000 BC: Romans found the city of Rome The log is damaged"
    )
    assert json.loads(run("history", "CUT.SVE", "--json").stdout)["complete"] is False
