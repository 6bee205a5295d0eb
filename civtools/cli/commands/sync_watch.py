"""`civtools sync watch`, which also reads the notes that a player types."""

import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import click

from civtools.analysis.sync.live import sync_watch
from civtools.cli.compare_options import source_options
from civtools.cli.options import FILE, all_option, json_option
from civtools.cli.views.screen import Screen
from civtools.cli.views.sync import show_comparison
from civtools.common import limits
from civtools.desync.options import CompareOptions


def _parse_settings(_: object, __: object, given: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not equals or settings.get(key, value) != value:
            raise click.BadParameter(f"{key!r} needs exactly one value: write KEY=VALUE")
        settings[key] = value
    return settings


@click.command("watch")
@click.argument("folder", type=FILE)
@click.option("--name", required=True, help="What the other players see you as.")
@click.option("--journal", required=True, type=FILE, help="Made if missing, resumed if not.")
@click.option("--listen", metavar="[HOST:]PORT", help="Be the peer that the others join.")
@click.option("--join", metavar="HOST:PORT", help="Join the peer that listens.")
@source_options
@click.option(
    "--setting",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_settings,
    help="Must be the same for all peers.",
)
@click.option(
    "--secret",
    envvar="CIVTOOLS_SECRET",
    show_envvar=True,
    default="",
    help="Needed beyond this machine. The variable keeps it out of the process list.",
)
@click.option(
    "--peers",
    "fewest_peers",
    type=click.IntRange(2, limits.PEERS),
    default=2,
    help="Keep states until so many peers agree on them.",
)
@click.option(
    "--forget",
    metavar="NAME",
    multiple=True,
    help="Stop keeping states for a peer that has left for good.",
)
@click.option(
    "--until", metavar="TICK", type=int, help="End once all peers have verified this tick."
)
@click.option(
    "--timeout",
    type=click.FloatRange(1, 86400),
    default=30,
    show_default=True,
    help="Seconds of silence after which a peer counts as gone.",
)
@click.option(
    "--settle",
    type=click.FloatRange(0, 86400),
    default=2,
    show_default=True,
    help="Seconds that a file must rest, where its content cannot show that it is whole.",
)
@click.option(
    "--reload-wait",
    type=click.FloatRange(0),
    default=10,
    show_default=True,
    help="Seconds that the others have to follow a peer's reload, before it is a finding.",
)
@all_option
@json_option
def watch_command(
    compare_options: CompareOptions, everything: bool, as_json: bool, **options: Any
) -> None:
    """Compare states with other players, live, while a game writes them into FOLDER.

    A line that you type goes to all as a note.

    \b
    Example:
      civtools sync watch run/alice --name alice --journal a.journal --listen 7991
      civtools sync watch run/bob --name bob --journal b.journal --join 127.0.0.1:7991
    """
    if (options["listen"] is None) == (options["join"] is None):
        raise click.UsageError("Give either --listen or --join.")
    screen = Screen(stderr=as_json)

    def say(line: str) -> None:
        screen.say(line, hang=2)
        screen.console.file.flush()

    notes: queue.SimpleQueue[str] = queue.SimpleQueue()
    _read_notes(notes.put)
    found = sync_watch(**options, ignore=compare_options, say=say, notes=notes)
    show_comparison(found, as_json, everything)


def _read_notes(deliver: Callable[[str], None]) -> None:
    """Start a thread that hands on each line of the standard input."""

    def read() -> None:
        # Unbuffered: a thread left waiting inside sys.stdin would make Python's exit fail.
        with suppress(OSError, ValueError, AttributeError):
            # On a Windows console, this is the one stream that gives the characters as typed.
            raw = cast(Any, sys.stdin.buffer).raw
            while line := raw.readline(limits.MESSAGE_BYTES):
                deliver(line.decode(sys.stdin.encoding, "replace"))

    if hasattr(signal, "SIGTTIN"):
        # Or a watcher that a shell has put in the background would be stopped for reading.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    threading.Thread(target=read, daemon=True).start()
