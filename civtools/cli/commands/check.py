import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from civtools.cli.options import (
    DIFFERENT,
    FILE,
    json_option,
    keep,
    print_json,
    save_argument,
    writing_options,
)
from civtools.cli.views.changes import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.jobs.check.check import check, check_file, find_saves
from civtools.jobs.check.findings import Finding
from civtools.jobs.diff.saves import diff_saves
from civtools.jobs.repair import repair
from civtools.model.loading import load
from civtools.storage.pair import find_any_case

_STYLES = {"error": "red", "warning": "yellow", "note": ""}


@click.command("check")
@click.argument("paths", metavar="SAVE...", type=FILE, nargs=-1, required=True)
@json_option
def check_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Look for damage and hazards. Folders are searched. Status 1 means an error was found.

    \b
    Example:
      civtools check DEMO.SVE
    """
    total = sum(1 for _ in find_saves(paths))
    if not total:
        raise CivError("there are no saves in it", "no-such-file", file=paths[0])
    for path in paths:
        if not path.is_dir() and not find_any_case(path):
            raise CivError("there is no such file", "no-such-file", file=path)
    screen = Screen()
    alone = len(paths) == 1 and not paths[0].is_dir()
    results = (
        iter([(paths[0], check(load(paths[0])))])
        if alone
        else _check_all(paths, total, screen, as_json)
    )
    # Each file's findings are printed and dropped, so that memory does not grow with the folder.
    tally: Counter[str] = Counter()
    if as_json:
        print('{"findings": [', end="")
    for path, findings in results:
        if as_json:
            _print_json_rows(path, findings, first=not tally.total() - tally["damaged"])
        else:
            _show(screen, path, findings, alone)
        tally.update(finding.severity for finding in findings)
        tally["damaged"] += any(finding.severity == "error" for finding in findings)
    if as_json:
        summary = {"files": total, "damaged": tally["damaged"]} | {
            f"{s}s": tally[s] for s in _STYLES
        }
        print(f'\n], "summary": {json.dumps(summary)}}}')
    else:
        counts = ", ".join(counted(tally[severity], severity) for severity in _STYLES)
        screen.say(
            f"{counted(total, 'save')} checked, {tally['damaged']} damaged: {counts}.", "bold"
        )
    if tally["error"]:
        sys.exit(DIFFERENT)


def _check_all(
    paths: tuple[Path, ...], total: int, screen: Screen, as_json: bool
) -> Iterator[tuple[Path, list[Finding]]]:
    from rich.progress import Progress

    # Findings can pass above the bar only where both go through one console.
    shared = screen.console.is_terminal
    console = screen.console if shared else Screen(stderr=True).console
    hidden = not console.is_terminal or (as_json and shared)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        for path in bar.track(find_saves(paths), total=total, description="Checking"):
            yield path, check_file(path)


def _print_json_rows(path: Path, findings: list[Finding], first: bool) -> None:
    for index, finding in enumerate(findings):
        row = json.dumps({"file": str(path), **finding.to_json()})
        print("\n  " if first and not index else ",\n  ", row, sep="", end="")


def _show(screen: Screen, path: Path, findings: list[Finding], alone: bool) -> None:
    # Nearly every save has stale counters; in a folder they would bury the rest.
    shown = [finding for finding in findings if alone or finding.code != "stale-counters"]
    if shown:
        screen.say(str(path), "bold")
    for finding in shown:
        screen.say(
            f"{finding.severity} {finding.code} at {finding.path}", _STYLES[finding.severity], 2
        )
        screen.say(finding.message, indent=4)


@click.command("repair")
@save_argument
@writing_options
def repair_command(
    file: Path, output: Path | None, in_place: bool, force: bool, as_json: bool
) -> None:
    """Mend what has one right answer, and say why the rest is left.

    \b
    Example:
      civtools repair DEMO.SVE -o MENDED.SVE
    """
    before, after, mended, left = repair(load(file))
    outcome, diff = keep(after, output, in_place, force), diff_saves(before, after)
    if as_json:
        document = {
            "mended": [finding.to_json() for finding in mended],
            "left": [{**finding.to_json(), "reason": reason} for finding, reason in left],
            "changes": [change.to_json() for change in diff.changes],
        }
        print_json(document | outcome._asdict())
        return
    screen = Screen()
    screen.say(f"{file}: {len(mended)} mended, {len(left)} left", "bold")
    screen.say_all((f"Mended {finding.code}: {finding.message}" for finding in mended), indent=2)
    for finding, reason in left:
        screen.say(f"Left {finding.code} at {finding.path}: {finding.message}", "yellow", 2, hang=2)
        screen.say(f"Why: {reason}.", indent=4)
    show_diff(screen, diff, everything=True)
    screen.say()
    screen.say_all(outcome.lines)
