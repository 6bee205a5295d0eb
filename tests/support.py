"""What many tests need: where the saves are, and small games built for a purpose."""

import json
import os
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import civtools
from civsamples.demo import found_city, start_civ
from civsamples.world import blank_save
from civtools.cli.main import civtools as program
from civtools.editing.units import place_new_unit
from civtools.model.geometry import Position
from civtools.model.names import Names
from civtools.rules.counters import refresh_counters

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "samples" / "DEMO.SVE"
WORLDS = sorted((ROOT / "tests" / "cases" / "worlds").glob("W*.SVE"))

# Other people's games, which the project may not hold.
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real saves are not here")
REAL_SAVES = sorted(SHARED.glob("saves/*/*.[Ss][Vv][Ee]"))


def each_of(name, paths):
    """Run a test on each of some files of `SHARED`, or skip it visibly where they are not here.

    Only every third file is in the quick suite.
    """
    cases = [
        pytest.param(path, marks=[pytest.mark.slow] * bool(index % 3))
        for index, path in enumerate(sorted(paths))
    ]
    return pytest.mark.parametrize(
        name,
        cases or [pytest.param(None, marks=needs_shared)],
        ids=lambda path: path and f"{path.parent.name}-{path.stem}",
    )


each_real_save = each_of("path", REAL_SAVES)


def shared_cases(name):
    """List the exact cases of a file of `SHARED`, or one that is skipped where it is not here."""
    file = SHARED / "cases" / f"{name}.json"
    if not file.exists():
        return [pytest.param(None, marks=needs_shared)]
    return json.loads(file.read_text())


def real(name):
    return civtools.load(SHARED / "saves" / name)


def run(*arguments):
    result = CliRunner().invoke(program, list(map(str, arguments)), catch_exceptions=False)
    result.text = " ".join(result.stdout.split())
    return result


def all_commands(group, names=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*names, name), command
        if isinstance(command, click.Group):
            yield from all_commands(command, (*names, name))


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def changed_offsets(old, new):
    return [index for index, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]


def fill_sector(save, number, data):
    """Overwrite one of the SVE's sectors of 512 bytes, of which the last is shorter."""
    start = 512 * number
    size = min(512, len(save.sve) - start)
    save.sve[start : start + size] = data[:size]
    return save


def to_french(save):
    """Widen each unit name by two bytes, from the format's description and not from the layout."""
    start, sve = 0x2308, bytes(save.sve)
    types = [sve[start + 34 * index :][:34] for index in range(28)]
    wide = b"".join(record[:12] + b"\0\0" + record[12:] for record in types)
    return civtools.Save.from_bytes(sve[:start] + wide + sve[start + 952 :], save.map_bytes())


def put_unit(civ, kind, x, y, home=None):
    unit = place_new_unit(civ, Names(civ.save)["unit_type"].find(kind), civ.save.tiles[x, y])
    if home is not None:
        unit.home = home
    return unit


def arena(places=((10, 10), (14, 10), (18, 10), (22, 10), (26, 10)), size=2):
    """Grassland up to x = 59, then sea. The human Romans (slot 1) have Rome and a Legion at 9,10.

    The Babylonians (slot 2) have the cities C0, C1, ...; C0 is their capital. Slot 3 is free.
    """
    save = blank_save()
    for tile in save.tiles:
        if tile.position.x < 60:
            tile.terrain, tile.continent = 10, 1
    save.game.turn, save.game.year = 100, -2000
    romans, babylonians = start_civ(save, 1), start_civ(save, 2)
    save.game.human = 1
    save.game.human_mask.add(1)
    found_city(romans, "Rome", Position(3, 30), 1)
    for number, place in enumerate(places):
        found_city(babylonians, f"C{number}", Position(*place), size)
    put_unit(romans, "Legion", 9, 10)
    refresh_counters(save)
    return save


def events_of(result, kind):
    return [event for event in result.events if isinstance(event, kind)]


def assert_snapshot(name, text):
    """Compare a text with its reviewed copy. `UPDATE_SNAPSHOTS=1 pytest` rewrites the copies."""
    file = ROOT / "tests" / "snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", newline="\n")
    assert text == file.read_text("utf-8")


def assert_output(name, *commands):
    """Run some command lines, and compare their output and exit statuses with a snapshot."""
    transcript = []
    for command in commands:
        result = run(*shlex.split(command))
        status = f"[exit status {result.exit_code}]\n" if result.exit_code else ""
        transcript.append(f"$ civtools {command}\n{result.output}{status}")
    assert_snapshot(name, "\n".join(transcript))
