"""The event log, and the names of the civs in it."""

import json
from contextlib import suppress

import pytest

import civtools
from civformats.history import Kind
from civsamples.demo import found_city, start_civ
from civtools import history, replay
from civtools.model.geometry import Position
from civtools.rules.log import is_full, log
from tests.support import (
    DEMO,
    REAL_SAVES,
    SHARED,
    WORLDS,
    arena,
    each_real_save,
    needs_shared,
    real,
    run,
)


def lines_of(save):
    return [str(event) for event in history(save)]


@needs_shared
def test_it_agrees_with_the_games_own_printout():
    printout = (SHARED / "saves" / "conquest" / "REPLAY.TXT").read_text().upper().splitlines()[50:]
    ours = [line.upper() for line in lines_of(real("conquest/CIVIL3.SVE"))]
    assert len(ours) == 39
    assert ours == printout[:39]


@needs_shared
def test_a_slot_that_held_three_civs():
    lines = lines_of(real("schism/CIVIL9.SVE"))
    assert "3800 BC: English civilization destroyed by Indians" in lines
    assert "1410 AD: Aztecs make peace with Greeks" in lines


def test_each_entry_names_the_tribe_at_the_time(demo):
    after = replay(demo, "Athens", seed=3).after
    log(after, Kind.GOVERNMENT, civ=3, government=2)
    lines = lines_of(after)
    assert "3580 BC: German civilization destroyed by Greeks" in lines
    assert "3000 BC: French civilization destroyed by Greeks" in lines
    assert lines[-1] == f"400 BC: {after.civs[3].name} change to Monarchy"


def test_a_slot_taken_without_an_entry_is_not_guessed_at():
    save = arena()
    found_city(start_civ(save, 4), "Thebes", Position(40, 40), 1).owner = 1
    log(save, Kind.WAR, sides=0x41)
    save.civs[3].unit_count = 1
    after = replay(save, "C0").after
    assert [line for line in lines_of(after) if "Egyptians" in line] == [
        "2000 BC: Egyptians found the city of Thebes",
        "2000 BC: Egyptians or Aztecs declare war on Romans",
    ]


def test_a_damaged_log_is_shown_up_to_the_damage(here, demo):
    demo.game.history[6] = 0
    demo.write("CUT.SVE", allow_damage=True)
    assert run("history", "CUT.SVE").text.endswith(
        "Romans found the city of Rome The rest of the log is damaged."
    )
    assert json.loads(run("history", "CUT.SVE", "--json").stdout)["complete"] is False


def wars(save):
    return [event.war for event in history(save) if event.war]


@each_real_save
def test_only_one_real_game_had_a_civil_war(path):
    found = [str(event) for event in history(path) if event.war]
    schism = (
        "1410 AD: Civil war (inferred): the Greeks break from the Indians when Delhi falls, taking "
    )
    assert found == [f"{schism}Calcutta, Karachi and Lahore"] * (path.parent.name == "schism")


@pytest.mark.parametrize("path", [DEMO, *WORLDS, *REAL_SAVES], ids=lambda path: path.stem)
def test_a_replayed_war_is_inferred_correctly(path):
    save = civtools.load(path)
    for capital in civtools.forecast(save) if save.has_map else ():
        with suppress(civtools.CivError):
            result = replay(save, capital.city.slot)
            if capital.now.splits and capital.now.cities:
                (war,) = [each for each in wars(result.after) if each.rebels == result.rebels]
                assert war.loyalists == capital.civ.slot
                assert war.turn == save.game.turn or is_full(result.after)
                assert war.city in (capital.city.slot, None)
                assert {*war.cities} <= {city.name for city in capital.now.cities}


def test_a_war_is_dated_without_the_audience(demo):
    after = replay(demo, "Athens").after
    after.civs[3].last_audience, after.game.turn = 199, 200
    (event,) = [event.to_json() for event in history(after) if event.war]
    assert event["kind"] == "civil_war"
    assert event["turn"] == 180
    assert event["city"] == 4
    assert event["inferred"]
    assert event["cities"] == [city.name for city in after.civs[3].cities]
