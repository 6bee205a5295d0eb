"""Today's code beside an earlier release, which is installed in another environment."""

import os
import subprocess
import sys
import time
from pathlib import Path

import civtools
from tests.benchmark.saves import copies, single_commands
from tests.benchmark.timing import peak, print_row, process, row

# Prints the median time of a call, after a first one that imports what it needs.
LIBRARY = """
import statistics, sys, timeit, civtools
earlier, later = map(civtools.load, sys.argv[1:3])
times = timeit.repeat(sys.argv[3], globals=globals(), number=1, repeat=31)
print(statistics.median(times[1:]))
"""


def command_of(python):
    return python, "-P", "-m", "civtools"


def run_once(*command):
    """Return the seconds until a command's fifth line and until its end, and its processor time."""
    before, start = os.times(), time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as running:
        for _ in range(5):
            running.stdout.readline()
        first_rows = time.perf_counter() - start
        running.stdout.read()
    assert running.returncode in (0, 1), command
    after = os.times()
    processor = sum(after[2:4]) - sum(before[2:4])
    return first_rows, time.perf_counter() - start, processor


def time_many_saves(pythons, many):
    for name in ("list", "audit", "timeline", "check"):
        rounds = [[run_once(*command_of(each), name, many) for each in pythons] for _ in range(3)]
        for index, measure in enumerate(("first rows", "whole", "processor time")):
            times = [[run[index] for run in both] for both in rounds]
            print_row(f"`{name}` of 500 saves: {measure}", times)


def time_library(pythons, earlier, later):
    capitals = [each.city.slot for each in civtools.forecast(later) if each.now.splits]
    calls = {
        "`diff` of the two saves": "civtools.diff(earlier, later)",
        "`replay` of each civil war": f"for c in {capitals}: civtools.replay(later, c)",
    }
    for name, call in calls.items():
        arguments = ["-P", "-c", LIBRARY, earlier, later, call]
        times = [
            [float(subprocess.check_output([python, *arguments])) for python in pythons]
            for _ in range(3)
        ]
        print_row(name, times)


def time_single_commands(pythons, commands):
    for name, arguments in commands.items():
        ours, theirs = ([*command_of(python), *arguments] for python in pythons)
        # The release lacks the newer commands.
        if subprocess.run(list(map(str, theirs)), capture_output=True).returncode in (0, 1):
            row(name, process(*ours), process(*theirs), 9)


def time_release(python, earlier, later, folder):
    pythons = sys.executable, Path(python).absolute()
    many = copies(earlier, 500, folder, later)
    time_many_saves(pythons, many)
    time_library(pythons, earlier, later)
    time_single_commands(pythons, single_commands(earlier, later, folder))
    for name, count in (("list", 500), ("list", 5000), ("timeline", 500)):
        saves = copies(earlier, count, folder, later)
        # The release would take minutes for 5,000 saves.
        peaks = [peak(*command_of(each), name, saves) for each in pythons[: 1 + (count == 500)]]
        cells = " | ".join(f"{megabytes:.0f} MB" for megabytes in peaks)
        print(f"| memory of `{name}`, {count:,} saves | {cells} |")
