"""What holds for every public call."""

import importlib.metadata
import json
import random
import re
from itertools import islice
from pathlib import Path

import click
import pytest

import civtools
from civtools.cli.main import civtools as program
from civtools.editing.commands import EDITS
from civtools.model.paths.tree import Root
from tests.support import DEMO, WORLDS, all_commands, run, snapshot

CALLS = {
    "inspect {} cities": lambda save: civtools.inspect(save, "cities"),
    "hex {} civs.6.name": lambda save: civtools.hex(save, "civs.6.name"),
    "map {} --layer owners": lambda save: civtools.map(save, "owners"),
    "forecast {}": civtools.forecast,
    "history {}": civtools.history,
    "check {}": civtools.check,
    "repair {}": civtools.repair,
    "recount {}": civtools.recount,
    "diff {} DEMO.MAP": lambda save: civtools.diff(save, "DEMO.MAP"),
    "replay {} --city Athens": lambda save: civtools.replay(save, "Athens"),
    "patch {} civs.1.gold=5": lambda save: civtools.patch(save, {"civs.1.gold": 5}),
    "edit give-city {} Ur Romans": lambda save: civtools.give_city(save, "Ur", "Romans"),
    "edit move-palace {} Ur": lambda save: civtools.move_palace(save, "Ur"),
    "edit add-unit {} 1 Legion 21,20": lambda save: civtools.add_unit(save, 1, "Legion", (21, 20)),
    "edit move-unit {} 1 0 21,20": lambda save: civtools.move_unit(save, 1, 0, "21,20"),
    "edit remove-unit {} 1 0": lambda save: civtools.remove_unit(save, "Romans", 0),
    "edit reveal-map {}": civtools.reveal_map,
    "edit free-slot {} Chinese": lambda save: civtools.free_slot(save, "Chinese"),
    "edit seat-human {} Greeks": lambda save: civtools.seat_human(save, "Greeks"),
}


def test_the_library_offers_what_it_lists():
    names = set(dir(civtools)) - {"types"}
    assert {getattr(civtools, name).__name__ for name in names} == names
    assert names == {*civtools.__all__, "hex", "map", "main"}
    assert names >= {verb.replace("-", "_") for verb in EDITS}


@pytest.mark.parametrize(
    ("verb", "values"),
    [
        ("found-city", ["Romans", "21,18", 3, "Pisae"]),
        ("found-city", ["Romans", "21,18", 1]),
        ("seat-human", ["Greeks", True]),
        ("seat-human", ["Greeks", False]),
        ("free-slot", ["Chinese", "Romans"]),
        ("reveal-map", []),
    ],
)
def test_an_edits_values_and_its_command_give_the_same_bytes(here, demo, verb, values):
    run("edit", verb, "DEMO.SVE", *EDITS[verb].command_words(values), "-o", "OUT.SVE")
    assert civtools.load("OUT.SVE") == EDITS[verb].run(demo, values).after != demo


def test_an_edit_with_too_few_values_is_refused(demo):
    with pytest.raises(civtools.CivError, match="move-city takes city, place"):
        EDITS["move-city"].run(demo, ["Rome"])


def test_every_command_is_a_public_call_with_a_docstring():
    for names, command in all_commands(program):
        name = "_".join(names).replace("-", "_").removeprefix("edit_")
        name = {
            "export": "export_json",
            "import": "import_json",
            "list": "list_saves",
            "next": "next_turn",
            "open": "open_editor",
            "standalone": "standalone_editor",
        }.get(name, name)
        if not isinstance(command, click.Group) and name != "completion":
            assert getattr(civtools, name).__doc__, name


@pytest.mark.parametrize("command", CALLS)
def test_a_call_gives_its_commands_json_from_a_save_or_a_file_name(here, command):
    printed = json.loads(run(*command.format("DEMO.SVE").split(), "--json").stdout)
    for given in ("DEMO.SVE", Path("DEMO.SVE"), civtools.load("DEMO.SVE")):
        result = CALLS[command](given)
        assert result.to_json().items() <= printed.items()
        assert printed.keys() - result.to_json().keys() <= {"written", "backups", "report"}
    assert not re.search(r"object at 0x|\w\(\w+=|^\[[A-Z]|^$", str(result)), str(result)


def test_the_other_calls_take_file_names(here):
    assert civtools.get("DEMO.SVE", "civs.Greeks.gold") == 480
    Path("demo.json").write_text(civtools.export_json("DEMO.SVE"))
    assert civtools.import_json("demo.json") == civtools.load("DEMO.SVE")
    assert civtools.get("demo.json", "game.turn") == 180
    assert json.dumps(civtools.report("DEMO.SVE", "DEMO.MAP").to_json())
    assert civtools.check(".").to_json()["summary"]["files"] == 1
    with civtools.SyncMonitor("a.journal", name="a", peers=["b"]) as monitor:
        assert monitor.record(180, "DEMO.SVE") == monitor.record(180, civtools.load("DEMO.SVE"))
    assert civtools.sync_record("b.journal", "DEMO.SVE").checksums.keys() == {180}
    assert str(civtools.sync_compare(["a.journal", "b.journal"])).startswith(
        "a and b are in sync through tick 180"
    )
    with pytest.raises(civtools.CivError, match="must be a Save"):
        civtools.forecast(5)


@pytest.mark.parametrize(
    "job", [civtools.recount, civtools.repair, CALLS["replay {} --city Athens"]]
)
def test_a_result_keeps_its_own_copy_of_the_save(demo, job):
    result = job(demo)
    told = result.to_json()
    demo.human.treasury = 1
    assert result.to_json() == told
    assert result.before == civtools.load(DEMO)


def test_changes_and_steps_have_their_places(demo):
    edited = civtools.patch(demo, {"cities.Athens.size": 3, "civs.1.units.6.position": (20, 17)})
    places = {change["path"]: change["places"] for change in edited.to_json()["changes"]}
    assert places["cities.Athens.size"] == [[24, 23]]
    assert places["civs.Romans.units.6.x"] == [[21, 17], [20, 17]]
    steps = civtools.replay(demo, "Athens").to_json()["steps"]
    assert all(step["places"] for step in steps)
    assert [53, 24] in next(s["places"] for s in steps if s["kind"] == "cities_handed_over")


@pytest.mark.parametrize("file", [DEMO, WORLDS[2]], ids=lambda file: file.stem)
@pytest.mark.parametrize("raw", [False, True])
def test_patch_takes_back_whatever_get_returns(file, raw):
    save, dice = civtools.load(file), random.Random(1)
    paths = ["game", "civs.*.rank", "cities.*", "wonders", "history", "civs.1"]
    for _ in range(150):
        node = Root(save).child(dice.choice(Root(save).keys()))
        while (below := [*node.shortcuts().values(), *islice(node.children(), 40)]) and (
            dice.random() < 0.8 or node.key == "tiles"
        ):
            node = dice.choice(below)
        paths += [] if node.is_leftover or node.key == "tiles" else [node.path]
    for path in paths:
        value = civtools.get(save, path)
        assert civtools.get(civtools.patch(save, {path: value}, raw=raw).after, path) == value, path


@pytest.mark.parametrize(
    "path",
    [
        "cities.Ur.routes",
        "cities.Ur.buildings",
        "unit_types.Legion",
        "civs.1.units.6",
        "civs.*.gold",
    ],
)
def test_a_value_of_one_save_can_be_put_into_another(demo, path):
    edits = ["cities.Ur.routes.1=Rome", "cities.Ur.buildings=Bank,Temple", "civs.*.gold=7"]
    edits += ["unit_types.Legion.attack=9", "civs.1.units.6.x=20", "civs.1.units.6.veteran=on"]
    value = civtools.get(civtools.patch(demo, edits).after, path)
    assert civtools.get(civtools.patch(demo, {path: value}).after, path) == value
    assert value != civtools.get(demo, path)


def test_none_is_no_text(demo):
    assert civtools.patch(demo, {"civs.1.units.0.home": None}).after.human.units[0].home == -1
    for path in ("cities.Rome.name", "civs.1.gold", "cities.Rome.disorder"):
        with pytest.raises(civtools.CivError, match="None"):
            civtools.patch(demo, {path: None})


@pytest.mark.parametrize("job", [lambda save: save, lambda save: civtools.recount(save).after])
def test_damage_by_hand_is_not_written_unless_it_is_asked_for(here, job):
    save, untouched = civtools.load("DEMO.SVE"), snapshot(here)
    save.cities["Ur"].x += 1
    damaged = job(save)
    for write in (damaged.write_in_place, lambda: damaged.copy().write("OUT.SVE")):
        with pytest.raises(civtools.CivError, match="Ur is not on the map") as refusal:
            write()
        assert refusal.value.code == "would-damage"
        assert snapshot(here) == untouched
    damaged.write_in_place(allow_damage=True)
    assert civtools.load("DEMO.SVE") == damaged


def test_errors_that_a_save_came_with_or_that_were_asked_for_are_written(here):
    civtools.patch("DEMO.SVE", ["Ur.size=0"], raw=True).after.write("RAW.SVE")
    save = civtools.load("RAW.SVE")
    save.human.gold = 7
    save.write_in_place()
    exported = civtools.import_json(civtools.export_json("RAW.SVE"))
    exported.write("IMPORTED.SVE")
    assert civtools.get("IMPORTED.SVE", "human.gold") == 7


def test_the_version_is_that_of_the_package():
    assert civtools.__version__ == importlib.metadata.version("civtools")
