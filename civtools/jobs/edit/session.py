from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from civtools.desync.diff.changes import Diff
from civtools.jobs.diff.saves import diff_saves
from civtools.model.save import Civ, Save
from civtools.rules.counters import Counter, cached, fresh_counts, store


class Edited(NamedTuple):
    before: Save
    after: Save
    remarks: list[str]

    @property
    def diff(self) -> Diff:
        return diff_saves(self.before, self.after)


class Session:
    """Edits at work on a copy of a save.

    A cached counter moves by as much as the edit moves the fresh count. So it stays exactly as
    right or as stale as it was, and a civil war's trigger is not refreshed by the way.
    """

    def __init__(self, save: Save) -> None:
        self.before = save
        self.save = save.copy()
        self.remarks: list[str] = []
        self._counts: dict[Civ, dict[Counter, int]] | None = None

    def watch_counters(self) -> None:
        if self._counts is None:
            self._counts = {civ: fresh_counts(civ) for civ in self.save.civs if civ.active}

    def adjust_counters(self) -> None:
        for civ, earlier in (self._counts or {}).items():
            for counter, value in fresh_counts(civ).items() if civ.active else ():
                store(civ, counter, cached(civ, counter) + value - earlier[counter])
        self._counts = None

    def remark(self, remarks: Iterable[str]) -> None:
        self.remarks += [remark for remark in remarks if remark not in self.remarks]

    def finish(self) -> Edited:
        self.adjust_counters()
        return Edited(self.before, self.save, self.remarks)
