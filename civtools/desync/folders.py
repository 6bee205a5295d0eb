"""Which files of a folder are states, and at which ticks."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, require_within
from civtools.common.path_syntax import ALL
from civtools.common.wording import some_of
from civtools.desync import ticks
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import (
    content_of,
    native_format,
    read_state,
    recognise,
    states_named,
)
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.wrappers import zip_of
from civtools.desync.journal.journal import require_tick

_SCRATCH = re.compile(
    r"\..*|.*(~|-journal|\.(tmp|temp|part|swp|pending|journal|sqlite3?|bak\d*))", re.I | re.S
)


class Skipped(NamedTuple):
    """A file that was not used. `is_evidence` where it is a state, and so could hide a desync."""

    file: str
    reason: str
    is_evidence: bool = False

    def __str__(self) -> str:
        return f"{self.file}: {self.reason}"

    def to_json(self) -> dict[str, str]:
        return {"file": self.file, "reason": self.reason}


def told_together(skipped: Iterable[Skipped]) -> Iterator[str]:
    """Name what was left out, with one line for the files that share a reason."""
    files = defaultdict(list)
    for each in skipped:
        files[each.reason].append(each.file)
    return (f"Left out {some_of(some, 4)}: {reason}." for reason, some in files.items())


class TickFiles(NamedTuple):
    """The files or folders of one state, by their names within it. `tick` may lie in them."""

    tick: int | None
    parts: dict[str, Path]

    @property
    def path(self) -> Path:
        return next(iter(self.parts.values()))

    @property
    def is_one_file(self) -> bool:
        return len(self.parts) == 1 and not self.path.is_dir()

    def files(self) -> dict[str, Path]:
        found = {}
        for name, part in self.parts.items():
            if not part.is_dir():
                found[name] = part
            for file in sorted(part.rglob("*")) if part.is_dir() else ():
                if file.is_file() and not _SCRATCH.fullmatch(file.name):
                    found[
                        f"{name}/" * (len(self.parts) > 1) + file.relative_to(part).as_posix()
                    ] = file
        return found

    def read(self, compare_options: CompareOptions) -> State:
        if self.is_one_file:
            return read_state(self.path, compare_options)
        with concerning(self.path), os_errors(self.path, "read it"):
            if not (files := self.files()):
                raise CivError("it is empty", "bad-format")
            require_within(sum(file.stat().st_size for file in files.values()), limits.STATE_BYTES)
            suffix = ".decoded" * bool(compare_options.decode)
            contents = {
                name + suffix: content_of(file, compare_options)[1] for name, file in files.items()
            }
            return recognise(".zip", zip_of(contents), compare_options)

    def tick_in(self, state: State, compare_options: CompareOptions) -> int:
        with concerning(self.path):
            if self.tick is not None:
                return require_tick(self.tick)
            tick = (
                state.get(compare_options.tick_field)
                if compare_options.tick_field
                else isinstance(state, NativeState) and state.tick
            )
            # A path with a wildcard gives its matches by their paths.
            if (
                isinstance(tick, dict)
                and len(tick) == 1
                and ALL in (compare_options.tick_field or "")
            ):
                (tick,) = tick.values()
            return require_tick(int(tick) if isinstance(tick, str) and tick.isdecimal() else tick)


class Layout(NamedTuple):
    """A folder's states. It is not `sure` where one file is all there is to go by."""

    moments: list[TickFiles]
    skipped: list[Skipped]
    is_sure: bool = True


def lay_out(folder: Path, compare_options: CompareOptions) -> Layout:
    """Find the states of a folder, and name each file that is none."""
    with concerning(folder), os_errors(folder, "read the folder"):
        entries = {name: folder / name for name in sorted(os.listdir(folder))}
        if any("/" in pattern for pattern in compare_options.files):
            entries = {
                file.relative_to(folder).as_posix(): file
                for file in sorted(folder.rglob("*"))
                if file.is_file()
            }
        chosen, skipped = {}, []
        for name, path in entries.items():
            if compare_options.files and not any(
                fnmatchcase(name.casefold(), each.casefold()) for each in compare_options.files
            ):
                skipped.append(Skipped(str(path), "it is not among the files asked for"))
            elif not compare_options.files and _SCRATCH.fullmatch(name):
                skipped.append(Skipped(str(path), "it is hidden, temporary, a backup or a journal"))
            else:
                chosen[name] = path
        layout = _sort_out(chosen, compare_options, are_all_meant=bool(compare_options.files))
        return layout._replace(skipped=[*layout.skipped, *skipped])


def _sort_out(
    files: dict[str, Path], compare_options: CompareOptions, are_all_meant: bool
) -> Layout:
    natives = {
        path: kind for path in files.values() if (kind := native_format(path, compare_options))
    }
    saves = [
        TickFiles(None, {"": path})
        for path, kind in natives.items()
        if kind.stands_for_a_tick(path)
    ]
    if saves and not (are_all_meant and len(natives) < len(files)):
        others = (path for path in files.values() if path not in natives)
        return Layout(
            saves, [Skipped(str(path), "the saves beside it are the states") for path in others]
        )
    files = {name: path for name, path in files.items() if not (saves and path in natives)}
    if compare_options.tick_field:
        return Layout([*saves, *(TickFiles(None, {"": path}) for path in files.values())], [])
    series = _series(files, compare_options)
    is_run = [len({spot[0] for spot in each.values()}) > 1 for each in series]
    if not any(is_run):
        is_run = [not all(map(ticks.is_version, each.values())) for each in series]
    runs = (
        series
        if are_all_meant or compare_options.by_suffix or not any(is_run)
        else list(compress(series, is_run))
    )
    spots = {name: spot for each in runs for name, spot in each.items()}
    strays = {name for each in series for name in each} - spots.keys()
    skipped = [
        Skipped(
            str(path),
            "it is in no series of files that counts up"
            if name in strays
            else "its name has no tick",
        )
        for name, path in files.items()
        if name not in spots
    ]
    moments = list(_moments(spots, files, compare_options))
    is_sure = (
        len(moments) != 1
        or bool(compare_options.tick_pattern or compare_options.files)
        or all(map(ticks.is_labelled, spots.values()))
    )
    return Layout([*saves, *moments], skipped, is_sure)


def _series(files: dict[str, Path], compare_options: CompareOptions) -> list[dict[str, ticks.Spot]]:
    if compare_options.tick_pattern:
        return [
            {
                name: spot
                for name in files
                if (spot := ticks.by_pattern(name, compare_options.tick_pattern))
            }
        ]
    if not compare_options.by_suffix:
        return ticks.series_among(list(files))
    # Version 1 took the JSON files if there were any, each by the last number of its name.
    found = (
        (name, [*re.finditer("[0-9]+", path.stem)] or ticks.numbers_in(name))
        for name, path in files.items()
    )
    last = {name: spots[-1] for name, spots in found if spots and files[name].is_file()}
    return [{name: spot for name, spot in last.items() if name.lower().endswith(".json")} or last]


def _moments(
    spots: dict[str, ticks.Spot], files: dict[str, Path], compare_options: CompareOptions
) -> Iterator[TickFiles]:
    by_tick = defaultdict(list)
    for name, spot in spots.items():
        by_tick[int(spot[0])].append(name)
    for tick, names in sorted(by_tick.items()):
        for keeping_numbers in (False, True) if names[1:] and not compare_options.by_suffix else ():
            parts = {
                ticks.without_tick(spots[name], keeping_numbers): files[name] for name in names
            }
            if len(parts) == len(names):
                yield TickFiles(tick, parts)
                break
        else:
            yield from (TickFiles(tick, {"": files[name]}) for name in names)


def _is_autosave(moment: TickFiles) -> bool:
    kind = native_format(moment.path)
    return bool(kind and kind.is_autosave(moment.path))


def _gather(
    paths: Iterable[Path], compare_options: CompareOptions, tick: int | None
) -> tuple[list[TickFiles], list[Skipped]]:
    moments, skipped, named = [], [], []
    for path in paths:
        if not path.is_dir():
            named += states_named(path)
            continue
        layout = lay_out(path, compare_options)
        if not layout.moments:
            raise CivError(
                "it holds no saves, and no files with a tick in their names",
                "bad-source",
                file=path,
            )
        moments += layout.moments
        skipped += layout.skipped
    if tick is not None:
        return [
            TickFiles(tick, each.parts)
            for each in (*moments, *(TickFiles(0, {"": path}) for path in named))
        ], skipped
    for folder in dict.fromkeys(path.parent for path in named):
        own = {path.name: path for path in named if path.parent == folder}
        saves = {name: path for name, path in own.items() if native_format(path, compare_options)}
        moments += [TickFiles(None, {"": path}) for path in saves.values()]
        layout = _sort_out(
            {name: own[name] for name in own if name not in saves},
            compare_options,
            are_all_meant=True,
        )
        for each in layout.skipped:
            raise CivError("its name has no number to take as the tick", "no-tick", file=each.file)
        moments += layout.moments
    return moments, skipped


class Index(NamedTuple):
    """States by tick, with their checksums."""

    moments: dict[int, TickFiles]
    checksums: dict[int, str]
    skipped: list[Skipped]


def index_states(
    paths: Sequence[Path], compare_options: CompareOptions, tick: int | None = None
) -> Index:
    """Read the states of files and folders. Of two for one tick, an autosave counts."""
    moments, skipped = _gather(paths, compare_options, tick)
    found: dict[int, tuple[TickFiles, str]] = {}
    for moment in sorted(moments, key=lambda each: not _is_autosave(each)):
        try:
            state = moment.read(compare_options)
            at, checksum = moment.tick_in(state, compare_options), state.checksum(compare_options)
        except CivError as error:
            skipped.append(unread(moment, error))
            continue
        first, standing = found.setdefault(at, (moment, checksum))
        if standing != checksum and _is_autosave(first) and not _is_autosave(moment):
            skipped.append(
                Skipped(str(moment.path), f"{first.path.name} is the autosave of tick {at}")
            )
        elif standing != checksum:
            cause = f"it differs from {first.path}, and both are tick {at}; move one away"
            raise CivError(cause, "bad-source", file=moment.path)
    ordered = sorted(found.items())
    return Index(
        {at: each[0] for at, each in ordered}, {at: each[1] for at, each in ordered}, skipped
    )


def take_turns(files: Sequence[Path]) -> bool:
    """Tell whether files were written as autosaves are that start over at their first name."""
    times = [file.stat().st_mtime for file in files if file.is_file() and not native_format(file)]
    steps_back = [earlier - later for earlier, later in pairwise(times) if later < earlier]
    return len(steps_back) == 1 and steps_back[0] > 2 and times[-1] < times[0]


def unread(moment: TickFiles, error: CivError) -> Skipped:
    """Say why a state could not be read, unless the options are to blame."""
    if error.code == "bad-argument":
        raise error
    if error.code == "unknown-name":
        return Skipped(str(moment.path), f"it has no tick at {error.path}")
    what = "it" if moment.tick is None else f"tick {moment.tick}"
    return Skipped(
        error.file or str(moment.path), f"{what} could not be read: {error.cause}", is_evidence=True
    )
