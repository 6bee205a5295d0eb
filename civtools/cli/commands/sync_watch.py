"""The `sync watch` command, which also reads the notes that a player types."""

import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import click

from civtools.analysis.sync.watch import sync_watch
from civtools.cli.compare_options import source_options
from civtools.cli.comparisons import show_comparison
from civtools.cli.options import FILE
from civtools.cli.printer import Printer, reporting
from civtools.common import limits
from civtools.common.wording import printable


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
@click.option("--name", required=True, help="Your name, as the other players see it.")
@click.option("--journal", required=True, type=FILE, help="The journal to create or resume.")
@click.option("--listen", metavar="[HOST:]PORT", help="Be the peer that the others join.")
@click.option("--join", metavar="HOST:PORT", help="Join the peer that listens.")
@source_options
@click.option(
    "--setting",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_settings,
    help="A setting that must be the same for all peers.",
)
@click.option(
    "--secret",
    envvar="CIVTOOLS_SECRET",
    show_envvar=True,
    default="",
    help="Required for other machines. The variable keeps it out of the process list.",
)
@click.option(
    "--peers",
    "fewest_peers",
    type=click.IntRange(2, limits.PEERS),
    default=2,
    help="Keep states until this many peers agree on them.",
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
    help="Seconds that a file must be unchanged, unless its content shows that it is complete.",
)
@click.option(
    "--reload-wait",
    type=click.FloatRange(0),
    default=10,
    show_default=True,
    help="Seconds to wait for the others to follow a peer's reload.",
)
@reporting()
def watch_command(keywords: dict[str, Any], printer: Printer, **options: Any) -> None:
    """Compare states with other players while the game runs.

    FOLDER is where your game writes them. Each line that you type is sent to everyone as a note.

    \b
    Example:
      civtools sync watch run/alice --name alice --journal a.journal --listen 7991
      civtools sync watch run/bob --name bob --journal b.journal --join 127.0.0.1:7991
    """
    if (options["listen"] is None) == (options["join"] is None):
        raise click.UsageError("Give either --listen or --join.")

    def say(line: str) -> None:
        click.echo(printable(line), err=printer.format != "terminal")

    notes: queue.SimpleQueue[str] = queue.SimpleQueue()
    _read_notes(notes.put)
    found = sync_watch(**options, **keywords, say=say, notes=notes)
    show_comparison(found, printer)


def _read_notes(deliver: Callable[[str], None]) -> None:
    """Start a thread that delivers each line of standard input."""

    def read() -> None:
        # Unbuffered: a thread left waiting inside sys.stdin would make Python's exit fail.
        with suppress(OSError, ValueError, AttributeError):
            # On a Windows console, this is the one stream that gives the characters as typed.
            raw = cast(Any, sys.stdin.buffer).raw
            while line := raw.readline(limits.MESSAGE_BYTES):
                deliver(line.decode(sys.stdin.encoding, "replace"))

    if hasattr(signal, "SIGTTIN"):
        # Otherwise a watcher that a shell has put in the background would be stopped for reading.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    threading.Thread(target=read, daemon=True).start()
