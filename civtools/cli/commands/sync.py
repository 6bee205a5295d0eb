from pathlib import Path

import click

from civtools.cli.commands.sync_watch import watch_command
from civtools.cli.options import (
    FILE,
    all_option,
    announce,
    force_option,
    ignore_option,
    json_option,
    output_option,
    print_json,
)
from civtools.cli.views.sync import show_comparison
from civtools.common.files import require_suffix, write_file
from civtools.common.wording import counted, printable
from civtools.desync.bundle import make_bundle
from civtools.desync.divergence import compare
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.logs import log_lines
from civtools.desync.sources import open_sources
from civtools.jobs import sync as offline

journal_argument = click.argument("journal", type=FILE)
sources_argument = click.argument(
    "sources", metavar="SOURCE...", type=FILE, nargs=-1, required=True
)


@click.group("sync")
def sync_command() -> None:
    """Find the first tick at which players' games part ways.

    A state is a save, a JSON file, or any other file. A source is a journal, a folder of states
    or a checksum log.

    \b
    Example:
      civtools sync compare run/alice run/bob
    """


sync_command.add_command(watch_command)


@sync_command.command("record")
@journal_argument
@click.argument("states", metavar="STATE...", type=FILE, nargs=-1, required=True)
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
    entries = offline.record_files(
        journal, states, tick=tick, name=name, ignore=ignore, reloaded=reloaded
    )
    if as_json:
        print_json(
            {"recorded": [{"tick": each.tick, "checksum": each.checksum} for each in entries]}
        )
    else:
        span = " to ".join(dict.fromkeys(str(entries[end].tick) for end in (0, -1)))
        click.echo(
            printable(f"Recorded {counted(len(entries), 'state')} in {journal}: tick {span}.")
        )


@sync_command.command("log")
@journal_argument
@click.option("--notes", is_flag=True, help="Add the players' notes, as comment lines.")
@json_option
def log_command(journal: Path, notes: bool, as_json: bool) -> None:
    """Print a journal as `tick checksum` lines.

    \b
    Example:
      civtools sync log alice.journal
    """
    with Journal(journal) as opened:
        if as_json:
            rows = [{"tick": tick, "checksum": value} for tick, value in opened.checksums().items()]
            print_json(
                {
                    "name": opened.name,
                    "checksums": rows,
                    "notes": [n._asdict() for n in opened.notes],
                }
            )
        else:
            click.echo("".join(f"{line}\n" for line in log_lines(opened, notes)), nl=False)


@sync_command.command("compare")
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
    with open_sources(sources, ignore) as (opened, ignored):
        found = compare(opened, ignored)
    show_comparison(found, as_json, everything)


@sync_command.command("bundle")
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
    require_suffix(output, ".zip")
    with open_sources(sources, ignore) as (opened, ignored):
        write_file(output, make_bundle(opened, ignored), force=force)
    announce(output, as_json)


@sync_command.command("prune")
@journal_argument
@sources_argument
@json_option
def prune_command(journal: Path, sources: tuple[Path, ...], as_json: bool) -> None:
    """Drop a journal's states that all the sources agree on, but for the last few.

    \b
    Example:
      civtools sync prune alice.journal run/bob
    """
    before, after = offline.prune(journal, sources)
    if as_json:
        print_json({"dropped": before - after, "kept": after})
    else:
        click.echo(f"Dropped {counted(before - after, 'state')}, and kept {after:,}.")
