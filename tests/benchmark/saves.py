"""The commands on Civilization saves, each as a whole process."""

import sys

import civtools
from tests.benchmark.timing import CIVTOOLS, process, row

FLOOR = process(sys.executable, "-c", "import construct, click, rich.console, rich.table")


def copies(save, count, folder):
    target = folder / f"saves{count}"
    target.mkdir()
    for number in range(count):
        civtools.load(save).write(target / f"GAME{number}.SVE")
    return target


def time_saves(earlier, later, folder):
    """Print the rows, and return the commands whose memory is of interest."""
    capital = max(civtools.forecast(later), key=lambda each: each.now.splits).city
    largest = max(civtools.load(later).cities, key=lambda city: city.size)
    out, war = ("-o", folder / "OUT.SVE", "--force"), folder / "WAR.SVE"
    replay = "replay", later, "--city", capital.slot
    process(CIVTOOLS, *replay, "-o", war)()
    commands = {
        "`inspect`": ("inspect", later),
        "`patch -o`": ("patch", later, "human.gold=900", *out),
        "`city`": ("city", later, largest.slot),
        "`list` of ten saves": ("list", copies(later, 10, folder)),
        "`replay -o`": (*replay, *out),
        "`forecast`": ("forecast", later),
        "`explain` of a civil war": ("explain", later, war),
        "`diff` of two saves": ("diff", earlier, later),
    }
    for name, arguments in commands.items():
        row(name, process(CIVTOOLS, *arguments), FLOOR, 15)
    check = "check", copies(later, 200, folder)
    row("`check` of 200 saves", process(CIVTOOLS, *check), FLOOR, 3)
    return {
        "`replay --report`": (*replay, "--report", folder / "war.html"),
        "`check` of 200 saves": check,
    }
