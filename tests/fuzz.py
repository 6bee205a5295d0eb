"""Seeded fuzzing. The only outcomes allowed are a result and a `CivError`.

The long run: `python -m tests.fuzz --inputs 300000 [SAVE...]`.
"""

import faulthandler
import json
import math
import random
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import chdir
from functools import cache
from pathlib import Path

import click

import civtools
from civformats.sav_coding import pack
from civtools.desync.formats.registry import as_state
from civtools.desync.journal import backlog
from civtools.desync.journal.checksum_logs import parse_log
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import Rewrite
from civtools.desync.live import messages
from civtools.desync.live.listener import Listener
from civtools.desync.live.session_options import Address, SessionOptions
from civtools.model.buffers import MapFile
from civtools.model.paths.tree import Root
from tests import fuzz_editor, fuzz_files
from tests.mutating import STEPS, mutate, mutate_json, scramble
from tests.support import DEMO, WORLDS, run, snapshot

VALUES = [
    "0",
    "1",
    "-1",
    "99",
    "255",
    "0x10",
    "true",
    "none",
    "Greeks",
    "Legion@21,20",
    "20,20",
    "é",
    "",
    "²",
]
load = cache(civtools.load)


def map_codec(dice, source):
    data = mutate(dice, (load(source) if load(source).has_map else load(DEMO)).map_bytes())
    if dice.random() < 0.7:
        data = data[:2] + (max(len(data) - 4, 0)).to_bytes(2, "little") + data[4:]
    assert len(MapFile.decode(data).picture.pixels) == 64000


@cache
def as_windows(source):
    return civtools.convert(load(source) if load(source).has_map else DEMO, "windows").after


def windows_codec(dice, source):
    save = as_windows(source)
    image = bytes(save.sve + save.pixels)
    data = mutate(dice, save.sve_bytes()) if dice.random() < 0.7 else pack(mutate(dice, image))
    loaded = civtools.Save.from_bytes(data)
    loaded.civs[1].treasury ^= 1
    assert civtools.Save.from_bytes(loaded.sve_bytes()).pixels == loaded.pixels


def history(dice, source):
    save = load(source).copy()
    log = mutate(dice, save.history_bytes or b"\0")[:4096]
    save.sve[0x7672 : 0x7672 + len(log)] = log
    save.game.history_length = dice.choice((len(log), len(log), dice.randrange(-9, 5000)))
    logged = [event for event in civtools.history(save) if not event.war]
    assert len(logged) == len(civtools.get(save, "history"))


def paths(dice, source):
    save, steps = load(source), []
    node = Root(save)
    while node.keys() and (not steps or dice.random() < 0.92):
        node = node.child(dice.choice([node.keys()[0], dice.choice(node.keys())]))
        steps.append(node.label)
    if dice.random() < 0.6:
        steps[dice.randrange(len(steps))] = dice.choice(STEPS)
    if dice.random() < 0.5 and steps[0] != "tiles":
        json.dumps(civtools.get(save, ".".join(steps[:6])))
    edited = civtools.patch(
        save, [f"{'.'.join(steps)}={dice.choice(VALUES)}"], raw=dice.random() < 0.3
    )
    assert len(edited.after.sve) == len(save.sve)


@cache
def exported(source):
    return json.loads(civtools.export_json(load(source)))


def imported_json(dice, source):
    text = json.dumps(mutate_json(dice, exported(source))).encode()
    save = civtools.import_json(mutate(dice, text) if dice.random() < 0.2 else text)
    assert save.map_bytes() or not save.has_map


def checksum_logs(dice, _):
    log = "".join(f"{tick} {dice.randbytes(32).hex()}\r\n" for tick in range(6)) + "# note\n"
    assert all(tick >= 0 for tick in parse_log(mutate(dice, log.encode()).decode("latin-1"))[0])


MESSAGES = [
    {"type": "checksums", "peer": "bob", "rows": [[1, "a" * 64], [2, "b" * 64]]},
    {"type": "note", "id": "1", "tick": 1, "peer": "bob", "text": "hello"},
    {"type": "rewrite", **Rewrite("bob", 1, 2, "a" * 64, False)._asdict()},
    {"type": "other_files", "peer": "bob", "rows": [["final.json", "a" * 64]]},
    {"type": "unread", "peer": "bob", "tick": [2], "trouble": "it is cut short"},
    {
        "type": "hello",
        "name": "b",
        "former": "b",
        "run": "0" * 64,
        "ignore": ["a"],
        "settings": [["k", "v"]],
    },
    {"type": "state", "data": "AAAA", "last": True},
]


@cache
def listener(folder):
    journal = Journal(folder / "fuzz.journal", create=True)
    journal.db.run("PRAGMA synchronous = OFF")
    return Listener(SessionOptions(folder, "alice", Address.parse("0")), journal, say=str)


def sync_messages(dice, _):
    if dice.random() < 0.2:
        backlog.unpack(mutate(dice, backlog.pack_files(as_state({"a": 1}).files)))
    message = dice.choice(MESSAGES)
    data = (
        messages.encode(mutate_json(dice, message))
        if dice.random() < 0.6
        else mutate(dice, messages.encode(message))
    )
    message, peer = messages.decode(data), listener(Path.cwd())
    peer._reason_to_refuse(message) if message["type"] == "hello" else peer.handle(message)


COMMANDS = [
    *(
        f"inspect X.SVE {section}"
        for section in ("", "civs", "cities", "units", "diplomacy", "advances", "wonders")
    ),
    *(f"{name} X.SVE" for name in ("forecast", "check", "history", "export", "hex", "textconv")),
    *(
        f"map X.SVE --layer {layer}"
        for layer in ("terrain", "owners", "continents", "explored", "sites")
    ),
    *["replay X.SVE --city {city} --by {civ} --rules {rules} -o Y.SVE"] * 8,
    "replay X.SVE --city {city} --report y.html",
    "map X.SVE --layer owners -o y.png",
    "report X.SVE {source} -o y.html",
    "get X.SVE civs.{civ}",
    "diff {source} X.SVE --all",
    "diff X.SVE {source}",
    "repair X.SVE -o Y.SVE",
    "recount X.SVE -o Y.SVE",
    "patch X.SVE civs.*.treasury=5 tiles.{x},20.terrain=Ocean",
    "edit give-city X.SVE {city} {civ}",
    "edit move-palace X.SVE {city}",
    "edit add-unit X.SVE {civ} 3 {x},20",
    "edit move-unit X.SVE {civ} 1 {x},20",
    "edit remove-unit X.SVE {civ} 1",
    "edit free-slot X.SVE {civ}",
    "edit seat-human X.SVE {civ} --redraw",
    "edit reveal-map X.SVE",
    "sync record y.journal X.SVE",
    "sync noise X.SVE {source}",
    "sync checksum X.SVE",
    "list",
    "inspect X.SVE economy",
    "inspect X.SVE spaceships",
    "city X.SVE {city}",
    "odds X.SVE --city {city}",
    "explain {source} X.SVE",
    "replay X.SVE --city {city} --outcomes",
    "timeline . human.gold",
    "repair X.SVE --from {source}",
    "new --map X.SVE --civ Romans@{x},20 -o Y.SVE",
    "edit found-city X.SVE {civ} {x},20",
    "edit move-city X.SVE {city} {x},20",
    "edit remove-city X.SVE {city}",
    "edit add-civ X.SVE Mongols {x},20",
    "edit complete-spaceship X.SVE",
    "edit survey X.SVE",
    *(f"inspect X.SVE {section}" for section in ("score", "research", "world", "sites", "human")),
    "inspect X.SVE units --sort -turns_left",
    "next X.SVE",
    "audit X.SVE",
    "audit X.SVE {source} --markdown",
    "audit {source} X.SVE",
    "new --map X.SVE --human Zulus",
    "edit grant X.SVE {civ} Automobile",
    "edit finish X.SVE {city}",
    "edit upgrade X.SVE {civ}",
    "edit clean-pollution X.SVE",
    "edit redraw-view X.SVE",
    "edit copy-land X.SVE {x},10 30,14 {x},47",
    "edit found-city X.SVE {civ} {x},20 --buildings Palace,Temple",
    "edit add-unit X.SVE {civ} 3 {x},20 --count 3 --veteran",
    "map X.SVE --layer explored -o y.png",
    "audit .",
    "undo X.SVE",
    "edit calm X.SVE human",
    "edit work X.SVE {city} {beside}",
    "diff {source} X.SVE --patch",
    "diff X.SVE {source} --patch",
    "diff X.SVE {source} --patch --raw --civ 1",
    "inspect X.SVE unit_types",
    "odds X.SVE {city} --with Catapult,Bomber,Armor --need Cannon",
    "replay X.SVE {city} --repeat --report x.png",
    "replay X.SVE {city} --repeat --outcomes",
    "replay X.SVE {city} --incite",
    "sweep X.SVE {city} --vary civs.{civ}.population=0,30 --raw",
    "edit reset-unit-types X.SVE",
    "edit add-hut X.SVE 19,6",
    "edit remove-hut X.SVE {hut}",
    "fields cities.{city}.size",
    "timeline X.SVE -o y.gif",
    "diff . .",
    "convert X.SVE -o Y.SAV",
    "convert X.SVE -o Y.SVE",
    "list X.SVE --columns score,population,audit,cities.*.size --sort -score",
    "hex X.SVE 0x7670-0x7700",
    "patch X.SVE human.land.irrigation=true human.units.Phalanx.type=Riflemen",
]


_MAY_FIND_FAULT = ("repair", "diff", "check", "explain", "audit")


def commands(dice, source, command=None):
    cities = [city.slot for city in load(source).cities if city.has_palace or dice.random() < 0.2]
    words = {
        "city": dice.choice(cities or [0]),
        "civ": dice.randrange(8),
        "x": dice.randrange(80),
        "source": source,
    }
    position = load(source).cities[words["city"]].position
    words["beside"] = f"{position.x + dice.randrange(-2, 3)},{position.y + dice.randrange(-2, 3)}"
    huts = (tile.position for tile in load(source).tiles if tile.hut)
    words["hut"] = next(huts, position) if load(source).has_map else position
    words["rules"] = dice.choice(("game", "writeup"))
    arguments = [word.format(**words) for word in (command or dice.choice(COMMANDS)).split()]
    save, name = load(source), "X.SVE"
    if dice.random() < 0.25:
        save, name = as_windows(source), "X.SAV"
        arguments = [name if word == "X.SVE" else word for word in arguments]
    if "--incite" in arguments:
        save = save.copy()
        save.human.gold, save.human.units[0].type = 30_000, "Diplomat"
    as_json = arguments[0] != "textconv" and dice.random() < 0.3
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if arguments[0] == "undo":
            # Replacing this leaves a backup to go back to.
            save.copy().write(name, allow_damage=True)
        scramble(dice, save).write(name, force=True, allow_damage=True)
        before = snapshot(Path())
        result = run(*arguments, *["--json"] * as_json)
        if result.exit_code == 2:
            assert snapshot(Path()) == before, arguments
            # The audit of a folder still reports, and says which saves it could not judge.
            assert result.stdout == "" or "could not be audited" in result.stderr, arguments
            raise civtools.CivError(result.stderr)
        assert result.exit_code == 0 or arguments[0] in _MAY_FIND_FAULT, arguments
        assert not as_json or json.loads(result.stdout) is not None


# Each with its share of the inputs.
TARGETS = {
    fuzz_files.states: 450,
    fuzz_files.databases: 150,
    fuzz_files.logs_and_noise: 100,
    fuzz_files.rules: 100,
    fuzz_files.file_names: 100,
    fuzz_files.zips: 30,
    fuzz_files.zips_in_place: 3,
    fuzz_files.bundles: 20,
    fuzz_files.tables: 10,
    fuzz_files.patch_files: 40,
    fuzz_files.pictures: 5,
    fuzz_files.earth_maps: 1,
    fuzz_files.backups: 5,
    fuzz_editor.panels: 4,
    fuzz_editor.steps: 4,
    fuzz_editor.new_games: 1,
    map_codec: 30,
    windows_codec: 15,
    history: 5,
    paths: 20,
    imported_json: 1,
    checksum_logs: 100,
    sync_messages: 136,
    commands: 10,
}


def attempt(target, seed, sources, *more):
    """True for a result, False for a clear error."""
    dice = random.Random(f"{target.__name__} {seed}")
    try:
        target(dice, dice.choice(sources), *more)
    except civtools.CivError:
        return False
    return True


@click.command(help=__doc__)
@click.argument("saves", nargs=-1, type=click.Path(path_type=Path, resolve_path=True))
@click.option("--inputs", default=300_000, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
def main(saves, inputs, first_seed):
    sources, faults = [*saves, DEMO, *WORLDS[:6]], 0
    total = sum(TARGETS.values())
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for target, share in TARGETS.items():
            outcomes = Counter()
            for seed in range(first_seed, first_seed + math.ceil(inputs * share / total)):
                faulthandler.dump_traceback_later(60, exit=True, file=sys.__stderr__)
                try:
                    outcomes["results" if attempt(target, seed, sources) else "clear errors"] += 1
                except Exception:
                    print(
                        f"{target.__name__}, seed {seed}: {traceback.format_exc(limit=-3)}",
                        flush=True,
                    )
                    faults += 1
            print(f"{target.__name__}: {dict(outcomes)}", flush=True)
    print(f"{inputs:,} inputs, {faults} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
