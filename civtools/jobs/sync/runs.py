"""`sync test`: running a game several times, and comparing strictly."""

from collections.abc import Sequence
from typing import Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common.errors import FileName
from civtools.desync.comparison import Comparison
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.runs import USUAL_RUNS, compare_runs, runs_of_command


def sync_test(
    command: Sequence[FileName],
    *,
    runs: int = USUAL_RUNS,
    ignore: Ignored = (),
    keep: FileName | None = None,
    timeout: float | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Run a game under different hash seeds. `{out}` in its command is each run's folder.

    The result has `failed` for any difference, missing tick or crash. `keep` is a new folder in
    which the runs stay.
    """
    register_saves()
    options = CompareOptions.of_call(sync_test, ignore, keywords)
    return compare_runs(runs_of_command(command, runs), options, keep, timeout)
