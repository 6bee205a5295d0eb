"""Which files of a folder are states, and at which ticks."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from civtools.common.errors import CivError, concerning
from civtools.desync.formats.state import (
    BytesState,
    IgnoredPaths,
    JsonState,
    SaveState,
    State,
    kind_of_file,
    read_state,
)
from civtools.desync.journal.journal import require_tick
from civtools.storage import pair

_SCRATCH = re.compile(
    r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal|sqlite3?|bak\d*))", re.I | re.S
)
_AUTOSAVE = re.compile(r"civil[4-9]\.(sve|map)", re.I)
_NUMBER = re.compile(r"[0-9]+")


def number_in_name(path: Path) -> int | None:
    """The suffix counts only where the rest has no number, so that `turn12.c7` is tick 12."""
    numbers = _NUMBER.findall(path.stem) or _NUMBER.findall(path.suffix)
    return int(numbers[-1]) if numbers else None


def tick_of(path: Path, state: State | None = None) -> int:
    """Only a save has to be read for its tick."""
    if kind_of_file(path) is SaveState:
        tick = (state or read_state(path)).get("game.turn")
    else:
        tick = number_in_name(path)
    with concerning(path):
        if tick is None:
            raise CivError("its name has no number to take as the tick", "no-tick")
        return require_tick(tick)


def state_files(folder: Path, leaving_out: Path | None = None) -> list[Path]:
    """Saves if there are any, else JSON files, else the rest: games keep other files there too."""
    kinds: dict[type[State], list[Path]] = {SaveState: [], JsonState: [], BytesState: []}
    with os.scandir(folder) as entries:
        names = sorted(entry.name for entry in entries if entry.is_file())
    for path in (folder / name for name in names if not _SCRATCH.fullmatch(name)):
        kind = kind_of_file(path)
        is_state = (
            pair.suffix_of(path) == "sve" if kind is SaveState else number_in_name(path) is not None
        )
        if is_state and not (leaving_out and path.name == leaving_out.name):
            kinds[kind].append(path)
    return next((paths for paths in kinds.values() if paths), [])


def expand(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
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
    """By rising tick. An autosave goes before a manual save of its turn, which is made later."""
    found: dict[int, Path] = {}
    for path in sorted(expand(paths), key=lambda path: not _AUTOSAVE.fullmatch(path.name)):
        at = tick_of(path) if tick is None else require_tick(tick)
        first = found.setdefault(at, path)
        if first == path or (
            _AUTOSAVE.fullmatch(first.name) and not _AUTOSAVE.fullmatch(path.name)
        ):
            continue
        if read_state(first).checksum(ignored) != read_state(path).checksum(ignored):
            raise CivError(
                f"it differs from {first}, and both are tick {at}; move one away",
                "bad-source",
                file=path,
            )
    return dict(sorted(found.items()))
