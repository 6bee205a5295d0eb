"""Timing a piece of work against its yardstick."""

import gc
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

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


def row(name, work, against, runs):
    """The two take turns, so that a slow spell of the machine hits both sides of a ratio."""
    print_row(name, [(seconds(work), seconds(against)) for _ in range(runs)])


def print_row(name, rounds):
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(a / b for a, b in rounds)
    cells = (name, f"{ours * 1000:,.0f} ms", f"{theirs * 1000:,.0f} ms", f"{ratio:.2f}x")
    print(f"| {' | '.join(cells)} |", flush=True)


def process(*command, **options):
    def run():
        status = subprocess.call(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
        assert status in (0, 1), command

    return run


def peak(*command):
    """The megabytes of a command's largest process."""
    measured = [sys.executable, "-c", PEAK, *map(str, command)]
    units = int(subprocess.run(measured, capture_output=True, check=True).stdout)
    return units / MB if sys.platform == "darwin" else units * 1024 / MB
