"""`report`: all that a page tells about a save, about two, or about a replay."""

from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.replay.replay import Replay
from civtools.analysis.report.report import (
    Report,
    report_on_explanation,
    report_on_replay,
    report_on_save,
    report_on_step,
)
from civtools.model.loading import SaveLike, opened


def report(save: SaveLike | Replay | Explanation, other: SaveLike | None = None) -> Report:
    """Gather a report on one save, the step from it to `other`, a replay or an explanation."""
    if isinstance(save, Replay):
        return report_on_replay(save)
    if isinstance(save, Explanation):
        return report_on_explanation(save)
    with opened(save) as old:
        old.require_map()
    if other is None:
        return report_on_save(old)
    with opened(other) as new:
        new.require_map()
    return report_on_step(old, new)
