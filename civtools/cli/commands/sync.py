"""The `sync` commands, except for `watch`."""

import sys
from pathlib import Path
from typing import Any

import click

from civtools.analysis.sync.compare import sync_bundle, sync_checksum, sync_compare, sync_noise
from civtools.analysis.sync.journals import sync_log, sync_prune, sync_record
from civtools.analysis.sync.runs import sync_test
from civtools.cli.commands.sync_watch import watch_command
from civtools.cli.compare_options import source_options, state_options
from civtools.cli.comparisons import show_comparison, showing_progress
from civtools.cli.options import (
    FILE,
    expand_wildcards,
    force_option,
    output_option,
)
from civtools.cli.printer import Printer, print_utf8, reporting
from civtools.desync.runs import USUAL_RUNS
from civtools.output.result import Result
from civtools.storage.names import suffix_of
from civtools.storage.written import write_file

journal_argument = click.argument("journal", type=FILE)
sources_argument = click.argument(
    "sources", metavar="SOURCE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)


@click.group("sync")
def command() -> None:
    """Find the first tick at which players' games diverge.

    A state is a save, or any game's file: JSON, XML, YAML, SQLite, MessagePack, text or bytes,
    compressed or not. A source is a folder of states, a log of many ticks, a journal or a
    checksum log.

    \b
    Example:
      civtools sync compare run/alice run/bob
    """


command.add_command(watch_command)


@command.command("record")
@journal_argument
@click.argument(
    "states", metavar="STATE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)
@click.option(
    "--tick",
    type=int,
    help="The tick of a single state. By default, its turn or the number in its name.",
)
@click.option("--name", help="The player's name. By default, the journal's file name.")
@click.option(
    "--reloaded", is_flag=True, help="The game was reloaded: withdraw the ticks that it replays."
)
@source_options
@reporting()
def record_command(
    journal: Path,
    states: tuple[Path, ...],
    tick: int | None,
    name: str | None,
    reloaded: bool,
    keywords: dict[str, Any],
    printer: Printer,
) -> None:
    """Add states, or folders of them, to a journal.

    \b
    Example:
      civtools sync record alice.journal run/alice
    """
    recorded = sync_record(journal, states, tick=tick, name=name, **keywords, reloaded=reloaded)
    printer.show(recorded)


@command.command("log")
@journal_argument
@click.option("--notes", is_flag=True, help="Add the players' notes, as comment lines.")
@reporting()
def log_command(journal: Path, notes: bool, printer: Printer) -> None:
    """Print a journal as `tick checksum` lines.

    \b
    Example:
      civtools sync log alice.journal
    """
    printer.show(sync_log(journal, notes=notes))


@command.command("compare")
@sources_argument
@source_options
@reporting()
def compare_command(sources: tuple[Path, ...], keywords: dict[str, Any], printer: Printer) -> None:
    """Find the first tick at which peers differ, and diff it.

    \b
    Example:
      civtools sync compare run/alice run/bob
    """
    with showing_progress() as progress:
        found = sync_compare(sources, **keywords, progress=progress)
    show_comparison(found, printer)


@command.command("bundle")
@sources_argument
@output_option("X.zip", "The zip to write.", required=True)
@source_options
@force_option
@reporting()
def bundle_command(
    sources: tuple[Path, ...],
    output: Path,
    keywords: dict[str, Any],
    force: bool,
    printer: Printer,
) -> None:
    """Zip the states around the first divergence for a bug report.

    \b
    Example:
      civtools sync bundle run/alice run/bob -o desync.zip
    """
    printer.show(sync_bundle(sources, output, **keywords, force=force))


@command.command("prune")
@journal_argument
@sources_argument
@source_options
@reporting()
def prune_command(
    journal: Path, sources: tuple[Path, ...], keywords: dict[str, Any], printer: Printer
) -> None:
    """Drop a journal's states that all sources agree on.

    The last few are kept.

    \b
    Example:
      civtools sync prune alice.journal run/bob
    """
    printer.show(sync_prune(journal, sources, **keywords))


@command.command("noise")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@output_option("FILE", "Write the rules here, for --ignore-from.")
@source_options
@force_option
@reporting()
def noise_command(
    a: Path,
    b: Path,
    output: Path | None,
    keywords: dict[str, Any],
    force: bool,
    printer: Printer,
) -> None:
    """Find the ignore rules that make two runs of one game agree.

    \b
    Example:
      civtools sync noise run/alice run/bob -o noise.txt
    """
    if output and (suffix_of(output.name) or suffix_of(output.resolve().name)):
        raise click.UsageError("The rules file cannot have the name of a save.")
    noise = sync_noise(a, b, **keywords)
    results: list[Result] = [noise]
    if output:
        results.append(write_file(output, f"{noise}\n".encode(), force=force))
    if printer.format == "terminal":
        # A rules file is UTF-8, even if it is redirected.
        print_utf8("".join(f"{result}\n" for result in results))
    else:
        printer.show(*results)


@command.command("checksum")
@click.argument("state", type=click.Path(path_type=Path, allow_dash=True, readable=False))
@state_options
@reporting()
def checksum_command(state: Path, keywords: dict[str, Any], printer: Printer) -> None:
    """Print the checksum of a state.

    Give - to read it from standard input.

    \b
    Example:
      civtools sync checksum DEMO.SVE
    """
    if str(state) != "-":
        printer.show(sync_checksum(state, **keywords))
    elif keywords["decode"]:
        raise click.UsageError("--decode needs a file. Pipe the command's output in instead.")
    else:
        printer.show(sync_checksum(sys.stdin.buffer, **keywords))


@command.command("test")
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--runs",
    type=click.IntRange(2),
    default=USUAL_RUNS,
    show_default=True,
    help="The number of runs.",
)
@click.option("--keep", metavar="FOLDER", type=FILE, help="Keep the runs' states here.")
@click.option("--timeout", type=click.FloatRange(0), help="Seconds after which a run has failed.")
@source_options
@reporting()
def test_command(
    words: tuple[str, ...],
    runs: int,
    keep: Path | None,
    timeout: float | None,
    keywords: dict[str, Any],
    printer: Printer,
) -> None:
    """Run a game several times, and check that the runs agree.

    Any difference, missing tick or crash fails the test. Each run has a different
    PYTHONHASHSEED, and writes its states into the folder {out}.

    \b
    Example:
      civtools sync test -- python lockstep.py --alone --ticks 30 --out {out}
    """
    found = sync_test(words, runs=runs, **keywords, keep=keep, timeout=timeout)
    show_comparison(found, printer)
