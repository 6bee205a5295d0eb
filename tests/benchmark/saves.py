"""The commands on Civilization saves, each as a whole process."""

import os
import random
import shutil
import sys

import civtools
from tests.benchmark.timing import CIVTOOLS, process, row

FLOOR = process(sys.executable, "-c", "import construct, click, rich.console, rich.table")


def copies(save, count, folder, *others):
    """Return a folder of copies of a save. With other saves, the copies are of each in turn."""
    target, saves = folder / f"saves{count}of{len(others) + 1}", (save, *others)
    if not target.exists():
        target.mkdir()
        for number in range(count):
            for suffix in (".SVE", ".MAP"):
                shutil.copy(
                    saves[number % len(saves)].with_suffix(suffix), target / f"GAME{number}{suffix}"
                )
    return target


def zipped(saves):
    return shutil.make_archive(os.fspath(saves), "zip", saves)


def edit_list(count, folder):
    dice, file = random.Random(1), folder / f"edits{count}.txt"
    file.write_text("".join(f"{dice.choice(['gold', 'bulbs'])}={n % 9999}\n" for n in range(count)))
    return file


def single_commands(earlier, later, folder):
    capital = max(civtools.forecast(later), key=lambda each: each.now.splits).city
    largest = max(civtools.load(later).cities, key=lambda city: city.size)
    out, war = ("-o", folder / "OUT.SVE", "--force"), folder / "WAR.SVE"
    replay = "replay", later, "--city", capital.slot
    process(CIVTOOLS, *replay, "-o", war, "--force")()
    plain = ("inspect", "next", "check", "audit", "forecast", "history", "repair", "map", "export")
    return {f"`{name}`": (name, later) for name in plain} | {
        "`get`": ("get", later, "human.gold"),
        "`city`": ("city", later, largest.slot),
        "`odds`": ("odds", later, capital.slot),
        "`odds --with`, 20 units": ("odds", later, capital.slot, "--with", "10 Cannon, 10 Armor"),
        "`replay --repeat`": (*replay, "--repeat"),
        "`sweep` of 80 values": ("sweep", later, capital.slot, "--vary", "civs.*.start_x=0..79"),
        "`hex`": ("hex", later, "human.gold"),
        "`patch -o`": ("patch", later, "human.gold=900", *out),
        "`edit reveal-map -o`": ("edit", "reveal-map", later, *out),
        "`recount -o`": ("recount", later, *out),
        "`replay -o`": (*replay, *out),
        "`report`": ("report", later, "-o", folder / "report.html", "--force"),
        "`map -o`": ("map", later, "-o", folder / "map.png", "--force"),
        "`new --random -o`": ("new", "--random", "--seed", "1", *out),
        "`inspect world`": ("inspect", later, "world"),
        "`explain` of a civil war": ("explain", later, war),
        "`diff` of two saves": ("diff", earlier, later),
        "`convert` to a SAV": ("convert", later, "-o", folder / "LATE.SAV", "--force"),
        "`inspect` of a SAV": ("inspect", folder / "LATE.SAV"),
        "`diff --patch`": ("diff", earlier, later, "--patch"),
        "`diff --patch --raw`": ("diff", earlier, later, "--patch", "--raw"),
    }


def time_saves(earlier, later, folder):
    """Print the rows, and return the commands whose memory is of interest."""
    for name, arguments in single_commands(earlier, later, folder).items():
        row(name, process(CIVTOOLS, *arguments), FLOOR, 9)
    many = copies(later, 500, folder)
    lists = [process(CIVTOOLS, "list", place) for place in (zipped(many), many)]
    row("`list` of a zip of 500 saves", *lists, 1)
    patches = [("patch", later, "--from", edit_list(count, folder)) for count in (74_000, 7_400)]
    row("`patch --from` with 74,000 edits", *(process(CIVTOOLS, *each) for each in patches), 1)
    edits = ("unit_types.Legion.attack*=2", "human.gold+=1", "-o", folder / "patched", "--force")
    over_many = {
        "`patch -o` of 500 saves": ("patch", many, *edits),
        "`list --columns` of 500 saves": ("list", many, "--columns", "score,population,audit"),
        "`diff` of two folders of 500 saves": ("diff", many, folder / "patched"),
        "`patch --in-place` of a zip of 500": ("patch", zipped(many), "gold+=1", "--in-place"),
        "`timeline -o X.gif` of 500 saves": ("timeline", many, "-o", folder / "t.gif", "--force"),
    }
    for name, arguments in over_many.items():
        row(name, process(CIVTOOLS, *arguments), process(CIVTOOLS, "check", many), 1)
    return {
        "`patch --from` with 74,000 edits": patches[0],
        "`check` of 500 saves": ("check", many),
        **over_many,
    }
