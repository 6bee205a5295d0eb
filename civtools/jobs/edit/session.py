from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from civtools.common.errors import UnknownNameError
from civtools.common.results import plain
from civtools.desync.diff.changes import Diff
from civtools.jobs.diff.saves import diff_saves
from civtools.model.geometry import Position, Where
from civtools.model.loading import SaveLike, opened
from civtools.model.lookup import city_in_use
from civtools.model.names import Named
from civtools.model.save import City, Civ, Save, Tile, Unit
from civtools.rules.counters import Counter, cached, fresh_counts, store


class Edited(NamedTuple):
    """The result of an edit. `before` is a copy, so later changes to the given save do not show."""

    before: Save
    after: Save
    remarks: list[str]

    @property
    def diff(self) -> Diff:
        return diff_saves(self.before, self.after)._replace(notes=self.remarks)

    def to_json(self) -> dict[str, Any]:
        return {"changes": plain(self.diff.changes), "notes": self.remarks}

    def __str__(self) -> str:
        return str(self.diff)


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

    def city(self, name: Named) -> City:
        return city_in_use(self.save, name)

    def unit(self, civ: Named, slot: Named) -> Unit:
        """Find a unit that is in use."""
        unit = self.save.civs[civ].units[slot]
        if not unit.in_use:
            raise UnknownNameError(f"the {unit.civ.title} have no unit in slot {unit.slot}")
        return unit

    def tile(self, place: Where) -> Tile:
        return self.save.tiles[Position.of(place)]

    def watch_counters(self) -> None:
        """Note the fresh counts, ahead of an edit that can move them."""
        if self._counts is None:
            self._counts = {civ: fresh_counts(civ) for civ in self.save.civs if civ.active}

    def adjust_counters(self) -> None:
        """Move the cached counters by as much as the fresh counts have moved."""
        for civ, earlier in (self._counts or {}).items():
            for counter, value in fresh_counts(civ).items() if civ.active else ():
                store(civ, counter, cached(civ, counter) + value - earlier[counter])
        self._counts = None

    def remark(self, remarks: Iterable[str]) -> None:
        self.remarks += [remark for remark in remarks if remark not in self.remarks]

    def finish(self) -> Edited:
        self.adjust_counters()
        return Edited(self.before, self.save, self.remarks)


@contextmanager
def editing(save: SaveLike) -> Iterator[Session]:
    """Start an edit on a copy of a save."""
    with opened(save) as before:
        session = Session(before)
        session.watch_counters()
        yield session
