"""`civtools sync`, and its commands but for `watch`."""

import sys
from pathlib import Path

import click

from civtools.analysis.sync.compare import sync_bundle, sync_checksum, sync_compare, sync_noise
from civtools.analysis.sync.journals import sync_log, sync_prune, sync_record
from civtools.analysis.sync.runs import sync_test
from civtools.cli.commands.sync_watch import watch_command
from civtools.cli.compare_options import source_options, state_options
from civtools.cli.options import (
    FILE,
    all_option,
    expand_wildcards,
    force_option,
    json_option,
    output_option,
)
from civtools.cli.views.plain import print_results, print_utf8, show
from civtools.cli.views.sync import show_comparison, showing_progress
from civtools.common.results import Result
from civtools.desync.options import CompareOptions
from civtools.desync.runs import USUAL_RUNS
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
    packed or not. A source is a folder of states, a log of many ticks, a journal or a checksum log.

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
@click.option("--tick", type=int, help="The tick of one state; else its turn, or from its name.")
@click.option("--name", help="Whose journal it is; else the file's name.")
@click.option(
    "--reloaded", is_flag=True, help="The game went back: withdraw the ticks it plays again."
)
@source_options
@json_option
def record_command(
    journal: Path,
    states: tuple[Path, ...],
    tick: int | None,
    name: str | None,
    reloaded: bool,
    compare_options: CompareOptions,
    as_json: bool,
) -> None:
    """Add states, or folders of them, to a journal.

    \b
    Example:
      civtools sync record alice.journal run/alice
    """
    recorded = sync_record(
        journal, states, tick=tick, name=name, ignore=compare_options, reloaded=reloaded
    )
    show(recorded, as_json)


@command.command("log")
@journal_argument
@click.option("--notes", is_flag=True, help="Add the players' notes, as comment lines.")
@json_option
def log_command(journal: Path, notes: bool, as_json: bool) -> None:
    """Print a journal as `tick checksum` lines.

    \b
    Example:
      civtools sync log alice.journal
    """
    show(sync_log(journal, notes=notes), as_json)


@command.command("compare")
@sources_argument
@source_options
@all_option
@json_option
def compare_command(
    sources: tuple[Path, ...], compare_options: CompareOptions, everything: bool, as_json: bool
) -> None:
    """Find the first tick at which peers differ, and diff it.

    \b
    Example:
      civtools sync compare run/alice run/bob
    """
    with showing_progress() as progress:
        found = sync_compare(sources, compare_options, progress=progress)
    show_comparison(found, as_json, everything)


@command.command("bundle")
@sources_argument
@output_option("X.zip", "The zip to write.", required=True)
@source_options
@force_option
@json_option
def bundle_command(
    sources: tuple[Path, ...],
    output: Path,
    compare_options: CompareOptions,
    force: bool,
    as_json: bool,
) -> None:
    """Pack the last agreed and first divergent states, with the diff, for a bug report.

    \b
    Example:
      civtools sync bundle run/alice run/bob -o desync.zip
    """
    show(sync_bundle(sources, output, compare_options, force=force), as_json)


@command.command("prune")
@journal_argument
@sources_argument
@source_options
@json_option
def prune_command(
    journal: Path, sources: tuple[Path, ...], compare_options: CompareOptions, as_json: bool
) -> None:
    """Drop a journal's states that all the sources agree on, but for the last few.

    \b
    Example:
      civtools sync prune alice.journal run/bob
    """
    show(sync_prune(journal, sources, compare_options), as_json)


@command.command("noise")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@output_option("FILE", "Write the rules here, for --ignore-from.")
@source_options
@force_option
@json_option
def noise_command(
    a: Path,
    b: Path,
    output: Path | None,
    compare_options: CompareOptions,
    force: bool,
    as_json: bool,
) -> None:
    """Find the ignore rules under which two runs of the same game agree.

    \b
    Example:
      civtools sync noise run/alice run/bob -o noise.txt
    """
    if output and (suffix_of(output.name) or suffix_of(output.resolve().name)):
        raise click.UsageError("The rules cannot take the name of a save.")
    noise = sync_noise(a, b, compare_options)
    results: list[Result] = [noise]
    if output:
        results.append(write_file(output, f"{noise}\n".encode(), force=force))
    if as_json:
        print_results(*results)
    else:
        print_utf8("".join(f"{result}\n" for result in results))


@command.command("checksum")
@click.argument("state", type=click.Path(path_type=Path, allow_dash=True, readable=False))
@state_options
@json_option
def checksum_command(state: Path, compare_options: CompareOptions, as_json: bool) -> None:
    """Print the checksum of a state. - is the standard input.

    \b
    Example:
      civtools sync checksum DEMO.SVE
    """
    if str(state) != "-":
        show(sync_checksum(state, compare_options), as_json)
    elif compare_options.decode:
        raise click.UsageError("--decode needs a file. Pipe the command's output in instead.")
    else:
        show(sync_checksum(sys.stdin.buffer, compare_options), as_json)


@command.command("test")
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--runs", type=click.IntRange(2), default=USUAL_RUNS, show_default=True, help="How often."
)
@click.option("--keep", metavar="FOLDER", type=FILE, help="Leave the runs' states here.")
@click.option("--timeout", type=click.FloatRange(0), help="Seconds after which a run has failed.")
@source_options
@all_option
@json_option
def test_command(
    words: tuple[str, ...],
    runs: int,
    keep: Path | None,
    timeout: float | None,
    compare_options: CompareOptions,
    everything: bool,
    as_json: bool,
) -> None:
    """Run a game several times, and fail on any difference, missing tick or crash.

    Each run has another PYTHONHASHSEED, and writes its states into the folder {out}.

    \b
    Example:
      civtools sync test -- python lockstep.py --alone --ticks 30 --out {out}
    """
    found = sync_test(words, runs=runs, ignore=compare_options, keep=keep, timeout=timeout)
    show_comparison(found, as_json, everything)
