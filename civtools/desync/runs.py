"""Running a game several times, and comparing strictly what it writes."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple

from civtools.common.errors import CivError, FileName
from civtools.common.files import os_errors
from civtools.common.wording import some_of
from civtools.desync.compare_options import CompareOptions
from civtools.desync.comparison import Comparison
from civtools.desync.divergence import all_ticks, compare
from civtools.desync.sources import Source, folder_source

# In a command, this stands for the folder that the run writes its states into.
OUT = "{out}"
_LAST_BYTES_SHOWN = 2000
_LAST_LINES_SHOWN = 4


class Run(NamedTuple):
    """One run of a game: its name, its command, and its PYTHONHASHSEED."""

    name: str
    command: Sequence[str]
    hash_seed: int


def numbered_runs(command: Sequence[str], count: int) -> list[Run]:
    """Make runs of one command, each with another hash seed."""
    return [Run(f"run{number}", command, hash_seed=number) for number in range(1, count + 1)]


def runs_of_command(command: Sequence[FileName], count: int) -> list[Run]:
    """Make the runs of a user's command, or refuse where nothing could be compared."""
    words = [os.fspath(word) for word in command]
    if count < 2 or not any(OUT in word for word in words):
        cause = f"it takes two runs or more, of a command that writes its states into {OUT}"
        raise CivError(cause, "bad-argument")
    return numbered_runs(words, count)


def compare_runs(
    runs: Sequence[Run],
    options: CompareOptions,
    keep: FileName | None = None,
    timeout: float | None = None,
) -> Comparison:
    """Make the runs one after another, and compare them. Their states stay in the folder `keep`."""
    sources = []
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        for run in runs:
            folder = Path(keep or scratch, run.name).absolute()
            with os_errors(folder, "make the folder"):
                folder.mkdir(parents=True)
            if failure := _execute(run, folder, timeout):
                failures.append(f"{run.name} {failure}")
            try:
                sources.append(folder_source(folder, options))
            except CivError as error:
                if error.code != "bad-source":
                    raise
                failures.append(f"{run.name} wrote no states that can be used: {error.cause}.")
        return _compare_strictly(sources, options, failures)


def _execute(run: Run, folder: Path, timeout: float | None) -> str | None:
    """Run a command, and say how it failed. None if it did not."""
    command = [word.replace(OUT, str(folder)) for word in run.command]
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, "PYTHONHASHSEED": str(run.hash_seed)},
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


def _compare_strictly(
    sources: list[Source], options: CompareOptions, failures: list[str]
) -> Comparison:
    """Compare runs, taking each unreadable state and each missing tick as a failure."""
    ticks = all_ticks(sources)
    for source in sources:
        for skipped in source.skipped:
            if skipped.is_evidence:
                failures.append(f"{source.name}: {skipped.reason}.")
        if missing := [tick for tick in ticks if tick not in source.checksums]:
            failures.append(f"{source.name} did not write tick {some_of(missing)}.")
    try:
        found = compare(sources, options)
    except CivError:
        if not failures:
            raise
        found = Comparison(
            first_divergence=None,
            last_agreed=None,
            groups=[[source.name for source in sources]],
            ticks_compared=0,
            ticks_unknown=len(ticks),
        )
    return found._replace(failures=failures)
