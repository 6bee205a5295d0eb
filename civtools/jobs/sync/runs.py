"""`sync test`: running a game several times, and comparing strictly."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from civtools.common.errors import CivError, FileName
from civtools.common.files import os_errors
from civtools.common.wording import some_of
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.divergence import Comparison, compare
from civtools.desync.sources import Source, folder_source

_OUT = "{out}"


def sync_test(
    command: Sequence[FileName],
    *,
    runs: int = 2,
    ignore: Ignored = (),
    keep: FileName | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Comparison:
    """Run a game under different hash seeds. `{out}` in its command is each run's folder.

    The result has `failed` for any difference, missing tick or crash. `keep` is a new folder in
    which the runs stay.
    """
    words = [os.fspath(word) for word in command]
    if runs < 2 or not any(_OUT in word for word in words):
        cause = f"it takes two runs or more, of a command that writes its states into {_OUT}"
        raise CivError(cause, "bad-argument")
    commands = {f"run{number}": (words, number) for number in range(1, runs + 1)}
    return compare_runs(commands, CompareOptions.of(ignore, **options), keep, timeout)


def compare_runs(
    commands: Mapping[str, tuple[Sequence[str], int]],
    compare_options: CompareOptions,
    keep: FileName | None,
    timeout: float | None,
) -> Comparison:
    """Run commands, each by its name and with its hash seed, and compare what they write."""
    with tempfile.TemporaryDirectory() as scratch:
        sources, failures = [], []
        for name, (words, seed) in commands.items():
            folder = Path(keep or scratch, name).absolute()
            with os_errors(folder, "make the folder"):
                folder.mkdir(parents=True)
            failures += [f"{name} {how}" for how in _run(words, folder, seed, timeout)]
            try:
                sources.append(folder_source(folder, compare_options))
            except CivError as error:
                if error.code != "bad-source":
                    raise
                failures.append(f"{name} wrote no states that can be used: {error.cause}.")
        return _strictly(sources, compare_options, failures)


def _run(words: Sequence[str], folder: Path, seed: int, timeout: float | None) -> list[str]:
    command = [word.replace(_OUT, str(folder)) for word in words]
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=environment,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            return [f"did not end within {timeout:g} seconds."]
        except OSError as error:
            raise CivError(
                f"{command[0]!r} cannot be run: {error.strerror}", "bad-argument"
            ) from None
        output.seek(max(os.fstat(output.fileno()).st_size - 2000, 0))
        last = " | ".join(map(str.strip, output.read().decode(errors="replace").splitlines()[-4:]))
    return [f"ended with status {status}: {last or 'it printed nothing'}"] * bool(status)


def _strictly(
    sources: list[Source], compare_options: CompareOptions, failures: list[str]
) -> Comparison:
    ticks = sorted({tick for source in sources for tick in source.checksums})
    for source in sources:
        failures += [
            f"{source.name}: {each.reason}." for each in source.skipped if each.is_evidence
        ]
        if missing := [tick for tick in ticks if tick not in source.checksums]:
            failures.append(f"{source.name} did not write tick {some_of(missing)}.")
    try:
        found = compare(sources, compare_options)
    except CivError:
        if not failures:
            raise
        found = Comparison(None, None, [[source.name for source in sources]], 0, len(ticks))
    return found._replace(failures=failures)
