"""The desync finder, on large states and against other tools."""

import hashlib
import json
import random
import shutil
import sys
import time

import civtools
from civtools.desync.journal.journal import Journal
from civtools.desync.live.poller import Poller
from civtools.desync.live.watcher import STEP_SECONDS
from tests.benchmark.timing import CIVTOOLS, MB, process, row

JSONDIFFPATCH = """
import { create } from "jsondiffpatch";
import { readFileSync } from "node:fs";
const [a, b] = process.argv.slice(1).map(name => JSON.parse(readFileSync(name, "utf8")));
console.log(JSON.stringify(create({ objectHash: each => each.id }).diff(a, b)));
"""
ELEMENT_TREE = "import sys, xml.etree.ElementTree as E; trees = list(map(E.parse, sys.argv[1:]))"
XML_UNIT = (
    '<unit id="{id}"><name>{name}</name><at x="{position[0]}" y="{position[1]}"/>'
    "<health>{health}</health><orders>{orders[kind]}</orders><to>{orders[target]}</to></unit>\n"
)
LOADS = "import json, sys; states = [json.loads(open(name).read()) for name in sys.argv[1:]]"


def json_state(size):
    dice = random.Random(1)
    units = [
        {
            "id": number,
            "name": f"unit {dice.randrange(10**6)}",
            "position": [dice.randrange(500), dice.randrange(500)],
            "health": dice.random(),
            "orders": {"kind": dice.choice(["move", "hold"]), "target": dice.randrange(999)},
            "alive": True,
        }
        for number in range(size // 152)
    ]
    return {"tick": 39, "world": {"units": units}}


def json_pair(size, folder):
    """Twenty records change, and one is removed."""
    state, paths = json_state(size), (folder / f"old{size}.json", folder / f"new{size}.json")
    paths[0].write_text(json.dumps(state))
    units = state["world"]["units"]
    del units[len(units) // 2]
    for unit in random.Random(2).sample(units, 20):
        unit["health"] += 1
    paths[1].write_text(json.dumps(state))
    return paths


def grid_pair(folder):
    dice, paths = random.Random(4), (folder / "old-grid.json", folder / "new-grid.json")
    grid = [[dice.randrange(100) for _ in range(1000)] for _ in range(1000)]
    for step, path in enumerate(paths):
        path.write_text(json.dumps({"grid": [[cell + step for cell in line] for line in grid]}))
    return paths


def xml_pair(size, folder):
    """The records of `json_pair`, as elements with attributes. They take a tenth less room."""
    paths = []
    for source in json_pair(size, folder):
        units = json.loads(source.read_text())["world"]["units"]
        paths.append(source.with_suffix(".xml"))
        paths[-1].write_text(
            f"<world>\n{''.join(XML_UNIT.format(**each) for each in units)}</world>"
        )
    return paths


def two_runs(folder):
    """Forty ticks of 1 MB, of which only the last differs."""
    old, new = json_pair(MB, folder)
    state = json.loads(old.read_text())
    for peer in ("alice", "bob"):
        (folder / peer).mkdir()
        for tick in range(39):
            (folder / peer / f"{tick}.json").write_text(json.dumps(state | {"tick": tick}))
    shutil.copy(old, folder / "alice" / "39.json")
    shutil.copy(new, folder / "bob" / "39.json")
    return (folder / "alice", folder / "bob"), (old, new)


def time_monitor(folder):
    states = [{**json_state(6000), "tick": tick} for tick in range(1000)]
    ticks = iter(range(MB))

    def plain():
        for state in states:
            hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()

    with civtools.SyncMonitor(folder / "a.journal", name="a", peers=["b"]) as monitor:

        def record():
            for state in states:
                monitor.record(next(ticks), state)

        row("`SyncMonitor.record` of 6 KB, 1,000 times", record, plain, 5)


def time_states(folder, npm_folder, runs):
    """Print the rows, and return the commands whose memory is of interest."""
    small, large, grids = json_pair(5 * MB, folder), json_pair(50 * MB, folder), grid_pair(folder)
    diffs = [process(CIVTOOLS, "diff", *pair) for pair in (small, large, grids)]
    if npm_folder:
        peer = process("node", "--input-type=module", "-e", JSONDIFFPATCH, *small, cwd=npm_folder)
        row("`diff` of 5 MB of JSON", diffs[0], peer, 7)
    row("`diff` of 50 MB of JSON", diffs[1], diffs[0], 3)
    row("`diff` of a grid", diffs[2], process(sys.executable, "-c", LOADS, *grids), 3)
    xml = xml_pair(55 * MB, folder)
    parsing = process(sys.executable, "-c", ELEMENT_TREE, *xml)
    row("`diff` of 50 MB of XML", process(CIVTOOLS, "diff", *xml), parsing, 3)
    peers, last_tick = two_runs(folder)
    comparing = process(CIVTOOLS, "sync", "compare", *peers)
    row("`sync compare` of 40 ticks", comparing, process(CIVTOOLS, "diff", *last_tick), 5)
    if runs and shutil.which("diffoscope"):
        ours = process(CIVTOOLS, "sync", "compare", *runs)
        row("`sync compare` of two runs", ours, process("diffoscope", *runs), 1)
    time_monitor(folder)
    return {
        "`diff` of 50 MB of JSON": ("diff", *large),
        "`diff` of 50 MB of XML": ("diff", *xml),
        "`diff` of a grid": ("diff", *grids),
    }


def idle_load(ticks, folder):
    """The share of a core that watching takes, once so many states have been taken."""
    (game := folder / f"game{ticks}").mkdir()
    for tick in range(ticks):
        (game / f"{tick}.json").write_text("{}")
    with Journal(folder / f"{ticks}.journal", create=True) as journal:
        poller = Poller(game, journal, 0, str)
        with journal.db.transaction():
            for tick, _, version in poller.poll():
                poller.mark_taken(tick, version)
        time.sleep(0.2)
        assert not list(poller.poll()), "this verifies the states, which is done only once"
        start = time.process_time()
        for _ in range(int(3 / STEP_SECONDS)):
            assert not list(poller.poll())
            poller.status()
            time.sleep(STEP_SECONDS)
        return (time.process_time() - start) / 3
