"""Every figure of docs/performance.md, from one run: `python -m tests.benchmark`."""

import compileall
import gc
import hashlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from deepdiff import DeepDiff

import civformats
import civtools
from civformats.editions import ENGLISH
from civsamples.demo import make_demo
from civtools.desync.divergence import compare
from civtools.desync.formats.registry import as_state, read_state
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.journal import Journal
from civtools.desync.sources import open_sources
from tests.benchmark.editor import editor_table

BASELINE = [sys.executable, "-c", "import construct, click, rich.console, rich.table"]
CIVTOOLS = shutil.which("civtools", path=Path(sys.executable).parent)
MB = 1_000_000
# A child's peak would include this process's own, so a small one stands in between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work):
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def row(name, work, against, runs, target, faster=False):
    """The two take turns, so that a slow spell of the machine hits both sides of a ratio."""
    rounds = [(seconds(work), seconds(against)) for _ in range(runs)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(b / a if faster else a / b for a, b in rounds)
    met = ratio >= target if faster else ratio <= target
    reach = f"{target}x faster" if faster else f"at most {target}x"
    cells = (name, f"{ours * 1000:,.0f} ms", f"{theirs * 1000:,.0f} ms", f"{ratio:.2f}x", reach)
    print(f"| {' | '.join(cells)}{'' if met else ': MISSED'} |", flush=True)


def process(*command):
    def run():
        status = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL).returncode
        assert status in (0, 1), command

    return run


def commands(earlier, later, folder):
    capital = max(civtools.forecast(civtools.load(later)), key=lambda each: each.now.splits)
    out = ("-o", folder / "OUT.SVE", "--force")
    return {
        "inspect": ("inspect", later),
        "get": ("get", later, "civs.human.treasury"),
        "patch -o": ("patch", later, "civs.human.treasury=900", *out),
        "diff": ("diff", earlier, later),
        "replay -o": ("replay", later, "--city", capital.city.slot, *out),
    }


def whole_processes(earlier, later, folder):
    for name, arguments in commands(earlier, later, folder).items():
        target = 2 if name in ("diff", "replay -o") else 1.4
        row(f"`{name}`", process(CIVTOOLS, *arguments), process(*BASELINE), 31, target)


def save_diff(earlier, later):
    def plain():
        DeepDiff(*(ENGLISH.layout.parse(path.read_bytes()) for path in (earlier, later)))

    def ours():
        return civtools.diff(civtools.load(earlier), civtools.load(later))

    row(f"diff of two saves, {len(ours().changes):,} changes", ours, plain, 9, 20, faster=True)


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
    return {"tick": 1, "world": {"units": units}}


def change_twenty(units):
    for unit in random.Random(2).sample(units, 20):
        unit["health"] += 1


def json_pair(size, change, folder):
    state = json_state(size)
    paths = folder / f"old{size}.json", folder / f"new{size}.json"
    paths[0].write_text(json.dumps(state))
    change(state["world"]["units"])
    paths[1].write_text(json.dumps(state))
    return paths


def json_work(folder):
    changes = {
        "20 changes": change_twenty,
        "one record removed": lambda units: units.pop(len(units) // 2),
        "one list shuffled": random.Random(3).shuffle,
    }
    for name, change in changes.items():
        paths = json_pair(5 * MB, change, folder)
        texts = [path.read_bytes() for path in paths]
        row(
            f"diff of 5 MB of JSON, {name}",
            lambda paths=paths: civtools.diff(*paths),
            lambda texts=texts: list(map(json.loads, texts)),
            9,
            5,
        )

    def plain():
        hashlib.sha256(json.dumps(json.loads(texts[0]), sort_keys=True).encode()).digest()

    def record():
        (folder / "one.journal").unlink(missing_ok=True)
        with Journal(folder / "one.journal", create=True) as journal:
            journal.record(1, read_state(paths[0]))

    row("recording 5 MB of JSON", record, plain, 9, 2)


def journals(ticks, folder):
    paths = [folder / f"{name}{ticks}.journal" for name in "ab"]
    for number, path in enumerate(paths):
        with Journal(path, create=True) as journal, journal.db.transaction():
            for tick in range(ticks - 1):
                checksum = hashlib.sha256(str(tick).encode()).digest()
                journal.db.run("INSERT INTO checksums VALUES (?, ?, ?, 0, 1)", tick, OWN, checksum)
            journal.record(ticks, as_state([number]))

    def run():
        with open_sources(paths, ()) as (sources, ignored):
            assert compare(sources, ignored).first_divergence == ticks

    return run


def archive(save, count, folder):
    target = folder / f"saves{count}"
    target.mkdir()
    for number in range(count):
        civtools.load(save).write(target / f"GAME{number}.SVE")
    return target


def scaling(later, folder):
    row("compare of 100,000 ticks", journals(100_000, folder), journals(10_000, folder), 7, 12)
    archives = [archive(later, count, folder) for count in (1000, 100)]
    checks = [lambda each=each: civtools.check(each) for each in archives]
    row("check of 1,000 saves", *checks, 3, 12)
    pairs = [json_pair(size * MB, change_twenty, folder) for size in (50, 5)]
    row("diff of 50 MB of JSON", *(lambda p=p: civtools.diff(*p) for p in pairs), 3, 12)
    return archives


def peak(*arguments):
    command = [sys.executable, "-c", PEAK, CIVTOOLS, *map(str, arguments)]
    units = int(subprocess.run(command, capture_output=True, check=True).stdout)
    return units / MB if sys.platform == "darwin" else units * 1024 / MB


def memory(earlier, later, archives, folder):
    runs = {
        name: (name, later) for name in ("forecast", "check", "repair", "history", "hex", "map")
    }
    runs |= commands(earlier, later, folder)
    for name, file in (("export", "x.json"), ("map", "x.png"), ("report", "x.html")):
        runs[f"{name} -o"] = (name, later, "-o", folder / file)
    runs["import"] = ("import", folder / "x.json")
    runs["replay --report"] = (*runs["replay -o"], "--report", folder / "y.html")
    peaks = sorted(((peak(*arguments), name) for name, arguments in runs.items()), reverse=True)
    print("\nPeak memory on one save:", ", ".join(f"`{n}` {mb:.0f} MB" for mb, n in peaks))
    large, small = (peak("check", each) for each in archives)
    print(f"`check` of 100 saves: {small:.0f} MB. Of 1,000: {large:.0f} MB.")


@click.command(help=__doc__)
@click.argument("saves", metavar="[EARLIER.SVE LATER.SVE]", nargs=-1, type=Path)
@click.option("--quick", is_flag=True, help="Leave out the scaling and memory figures.")
def main(saves, quick):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        earlier, later = saves or (
            make_demo(turns).write(folder / f"TURN{turns}.SVE").files[0] for turns in (130, 180)
        )
        # As an installation does; otherwise each run may compile the sources anew.
        for package in (civtools, civformats):
            compileall.compile_dir(package.__path__[0], quiet=1)
        print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores\n")
        print("| Work | Takes | Against | Ratio | Reach |\n|---|--:|--:|--:|---|")
        whole_processes(earlier, later, folder)
        save_diff(earlier, later)
        json_work(folder)
        editor_table(later, folder)
        if not quick:
            archives = scaling(later, folder)
            if os.name == "posix":
                memory(earlier, later, archives, folder)


if __name__ == "__main__":
    main()
