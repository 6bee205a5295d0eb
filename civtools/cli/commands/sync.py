from pathlib import Path

import click

from civtools.cli.commands.sync_watch import watch_command
from civtools.cli.options import (
    FILE,
    all_option,
    expand_wildcards,
    force_option,
    ignore_option,
    json_option,
    output_option,
)
from civtools.cli.views.plain import show
from civtools.cli.views.sync import show_comparison
from civtools.jobs.sync import sync_bundle, sync_compare, sync_log, sync_prune, sync_record

journal_argument = click.argument("journal", type=FILE)
sources_argument = click.argument(
    "sources", metavar="SOURCE...", type=FILE, nargs=-1, required=True, callback=expand_wildcards
)


@click.group("sync")
def command() -> None:
    """Find the first tick at which players' games part ways.

    A state is a save, a JSON file, or any other file. A source is a journal, a folder of states
    or a checksum log.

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
    "--tick", type=int, help="The tick of one state; else its turn or its name's last number."
)
@click.option("--name", help="Whose journal it is; else the file's name.")
@click.option(
    "--reloaded", is_flag=True, help="The game went back: withdraw the ticks it plays again."
)
@ignore_option
@json_option
def record_command(
    journal: Path,
    states: tuple[Path, ...],
    tick: int | None,
    name: str | None,
    reloaded: bool,
    ignore: tuple[str, ...],
    as_json: bool,
) -> None:
    """Add states, or folders of them, to a journal.

    \b
    Example:
      civtools sync record alice.journal run/alice
    """
    recorded = sync_record(journal, states, tick=tick, name=name, ignore=ignore, reloaded=reloaded)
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
@ignore_option
@all_option
@json_option
def compare_command(
    sources: tuple[Path, ...], ignore: tuple[str, ...], everything: bool, as_json: bool
) -> None:
    """Find the first tick at which peers differ, and diff it.

    \b
    Example:
      civtools sync compare run/alice run/bob
    """
    show_comparison(sync_compare(sources, ignore), as_json, everything)


@command.command("bundle")
@sources_argument
@output_option("X.zip", "The zip to write.", required=True)
@ignore_option
@force_option
@json_option
def bundle_command(
    sources: tuple[Path, ...], output: Path, ignore: tuple[str, ...], force: bool, as_json: bool
) -> None:
    """Pack the last agreed and first divergent states, with the diff, for a bug report.

    \b
    Example:
      civtools sync bundle run/alice run/bob -o desync.zip
    """
    show(sync_bundle(sources, output, ignore, force=force), as_json)


@command.command("prune")
@journal_argument
@sources_argument
@json_option
def prune_command(journal: Path, sources: tuple[Path, ...], as_json: bool) -> None:
    """Drop a journal's states that all the sources agree on, but for the last few.

    \b
    Example:
      civtools sync prune alice.journal run/bob
    """
    show(sync_prune(journal, sources), as_json)
