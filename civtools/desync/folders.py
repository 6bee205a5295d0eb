"""Which files of a folder are states, and at which ticks."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from civtools.common.errors import CivError, concerning
from civtools.desync.formats.registry import FORMATS, format_of, read_state, states_named
from civtools.desync.formats.state import IgnoredPaths, State
from civtools.desync.journal.journal import require_tick

_SCRATCH = re.compile(
    r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal|sqlite3?|bak\d*))", re.I | re.S
)


def tick_of(path: Path, state: State | None = None) -> int:
    """Find the tick of a state's file."""
    with concerning(path):
        tick = format_of(path).tick_of(path, state)
        if tick is None:
            raise CivError("its name has no number to take as the tick", "no-tick")
        return require_tick(tick)


def state_files(folder: Path, leaving_out: Path | None = None) -> list[Path]:
    """List a folder's states: those of the first format that has any, as games keep more there."""
    by_format: dict[type[State], list[Path]] = {each: [] for each in FORMATS}
    with os.scandir(folder) as entries:
        names = sorted(entry.name for entry in entries if entry.is_file())
    for path in (folder / name for name in names if not _SCRATCH.fullmatch(name)):
        kind = format_of(path)
        if kind.stands_for_a_tick(path) and not (leaving_out and path.name == leaving_out.name):
            by_format[kind].append(path)
    return next((paths for paths in by_format.values() if paths), [])


def _is_autosave(path: Path) -> bool:
    return format_of(path).is_autosave(path)


def expand(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield from states_named(path)
        elif files := state_files(path):
            yield from files
        else:
            raise CivError(
                "it holds no saves, and no files with a tick in their names",
                "bad-source",
                file=path,
            )


def index_states(
    paths: Iterable[Path], ignored: IgnoredPaths, tick: int | None = None
) -> dict[int, Path]:
    """Sort the states of files and folders by tick. Of two for one tick, an autosave counts."""
    found: dict[int, Path] = {}
    for path in sorted(expand(paths), key=lambda path: not _is_autosave(path)):
        at = tick_of(path) if tick is None else require_tick(tick)
        first = found.setdefault(at, path)
        if first == path or (_is_autosave(first) and not _is_autosave(path)):
            continue
        if read_state(first).checksum(ignored) != read_state(path).checksum(ignored):
            raise CivError(
                f"it differs from {first}, and both are tick {at}; move one away",
                "bad-source",
                file=path,
            )
    return dict(sorted(found.items()))
