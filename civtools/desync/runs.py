"""Running a game several times, and comparing strictly what it writes."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple

from civtools.common.errors import CivError, FileName
from civtools.common.files import os_errors
from civtools.desync.comparison import Comparison
from civtools.desync.discover.file_source import FileSource
from civtools.desync.discover.folders import PeerFolder
from civtools.desync.discover.opening import with_shared_radix
from civtools.desync.options import CompareOptions
from civtools.desync.verdict import compare

# In a command, this stands for the folder that the run writes its states into.
OUT = "{out}"
# A set of two strings has the same order under two hash seeds about half of the time. Under ten,
# it has the same order throughout for about 1 pair of strings in 300.
USUAL_RUNS = 10
# The last run starts this long after the first has ended, so a seed from the clock must differ.
_SECONDS_BETWEEN_RUNS = 1.05
_LAST_BYTES_SHOWN = 2000
_LAST_LINES_SHOWN = 4


class Run(NamedTuple):
    """One run of a game: its name, the commands that play it in turn, and its PYTHONHASHSEED."""

    name: str
    commands: Sequence[Sequence[str]]
    hash_seed: int


def numbered_runs(command: Sequence[str], count: int) -> list[Run]:
    """Return runs of one command, each with another hash seed."""
    return [Run(f"run{number}", [command], hash_seed=number) for number in range(1, count + 1)]


def runs_of_command(command: Sequence[FileName], count: int) -> list[Run]:
    """Return the runs of a user's command. Refuse one that would compare nothing."""
    words = [os.fspath(word) for word in command]
    if count < 2 or not any(OUT in word for word in words):
        cause = f"the test needs at least two runs of a command that writes its states into {OUT}"
        raise CivError(cause, "bad-argument")
    return numbered_runs(words, count)


def compare_runs(
    runs: Sequence[Run],
    options: CompareOptions,
    keep: FileName | None = None,
    timeout: float | None = None,
) -> Comparison:
    """Execute the runs in order, and compare them. Their states stay in the folder `keep`."""
    # By cause, so that a failure of several runs is reported once.
    failures: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folders = [PeerFolder(Path(keep or scratch, run.name).absolute()) for run in runs]
        last_start = 0.0
        for run, folder in zip(runs, folders, strict=True):
            if run is runs[-1]:
                time.sleep(max(last_start - time.monotonic(), 0))
            with os_errors(folder.path, "make the folder"):
                folder.path.mkdir(parents=True)
            for command in run.commands:
                if failure := _execute(command, run.hash_seed, folder.path, timeout):
                    failures.setdefault(failure.replace(run.name, ""), f"{run.name} {failure}")
                    break
            last_start = last_start or time.monotonic() + _SECONDS_BETWEEN_RUNS
        options = with_shared_radix(folders, options)
        sources = []
        for folder in folders:
            try:
                source = FileSource(folder.name, options)
                source.add_folder(folder)
                sources.append(source)
            except CivError as error:
                if error.code != "bad-source":
                    raise
                failure = f"wrote no usable states: {error.cause}."
                failures.setdefault(failure.replace(folder.name, ""), f"{folder.name} {failure}")
        return compare(sources, options, failures=list(failures.values()))


def _execute(
    words: Sequence[str], hash_seed: int, folder: Path, timeout: float | None
) -> str | None:
    """Run a command. Return how it failed, or None if it succeeded."""
    command = [word.replace(OUT, str(folder)) for word in words]
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            return f"did not end within {timeout:g} seconds."
        except OSError as error:
            cause = f"{command[0]!r} cannot be run: {error.strerror}"
            raise CivError(cause, "bad-argument") from None
        if status == 0:
            return None
        return f"ended with status {status}: {_last_lines(output) or 'it printed nothing'}"


def _last_lines(output: IO[bytes]) -> str:
    size = os.fstat(output.fileno()).st_size
    output.seek(max(size - _LAST_BYTES_SHOWN, 0))
    lines = output.read().decode(errors="replace").splitlines()
    return " | ".join(line.strip() for line in lines[-_LAST_LINES_SHOWN:])
