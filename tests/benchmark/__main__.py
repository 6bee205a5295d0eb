"""Every figure of docs/reference/performance.md, from one run: `python -m tests.benchmark`."""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import click

import civformats
import civtools
from civsamples.demo import make_demo
from tests.benchmark.editor import editor_table
from tests.benchmark.places import time_places
from tests.benchmark.release import time_release
from tests.benchmark.saves import time_saves
from tests.benchmark.states import idle_load, time_states
from tests.benchmark.timing import CIVTOOLS, peak

PARTS = ("saves", "release", "states", "places", "editor")


@click.command(help=__doc__)
@click.argument("saves", metavar="[EARLIER.SVE LATER.SVE]", nargs=-1, type=Path)
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--npm", type=Path, help="A folder in which jsondiffpatch is installed.")
@click.option("--runs", nargs=2, type=Path, help="Two folders of a game's saves, for diffoscope.")
@click.option("--release", type=Path, help="The Python of an environment with an earlier release.")
def main(saves, only, npm, runs, release):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        earlier, later = saves or (
            make_demo(turns).write(folder / f"TURN{turns}.SVE").files[0] for turns in (130, 180)
        )
        # As an installation does; otherwise each run may compile the sources again.
        for package in (civtools, civformats):
            compileall.compile_dir(package.__path__[0], quiet=1)
        print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores\n")
        print("| Work | Takes | Against | Ratio |\n|---|--:|--:|--:|")
        commands = time_saves(earlier, later, folder) if "saves" in only else {}
        commands |= time_states(folder, npm, runs) if "states" in only else {}
        if "release" in only and release:
            time_release(release, earlier, later, folder)
        if "places" in only:
            time_places(later, folder)
        if "editor" in only:
            editor_table(later, folder)
        print("\n| Command | Peak memory |\n|---|--:|")
        for name, arguments in commands.items() if os.name == "posix" else ():
            print(f"| {name} | {peak(CIVTOOLS, *arguments):.0f} MB |")
        for ticks in (30, 3000) if "states" in only else ():
            print(f"An idle watch of {ticks:,} states: {idle_load(ticks, folder):.1%} of a core.")


if __name__ == "__main__":
    main()
