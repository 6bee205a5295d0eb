"""Edits at work on a copy of a save, and their result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.analysis.diff.saves import diff_saves
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.naming import as_integer, normalize_name
from civtools.common.results import as_text, to_jsonable
from civtools.desync.diff.changes import Diff
from civtools.editing import civs
from civtools.editing.losses import losses
from civtools.editing.playable import new_endings, require_playable
from civtools.editing.terrain import Painter
from civtools.model.geometry import Where
from civtools.model.lookup import city_in_use, place_of
from civtools.model.names import Named
from civtools.model.save import City, Civ, Tile, Unit
from civtools.rules.counters import CounterKey, fresh_counts, shift
from civtools.save import Save


class Edited(NamedTuple):
    """The result of an edit. `before` is a copy, so later changes to the given save do not show.

    `remarks` say what the user should know. They start with what the edit has removed.
    """

    before: Save
    after: Save
    remarks: list[str]

    @property
    def diff(self) -> Diff:
        return diff_saves(self.before, self.after).with_notes(self.remarks)

    def to_json(self) -> dict[str, Any]:
        return {"notes": self.remarks, "changes": to_jsonable(self.diff.changes)}

    def __str__(self) -> str:
        changes = str(self.diff.with_notes(()))
        if not self.remarks:
            return changes
        return f"{as_text(*self.remarks)}\n{changes}"


class Session:
    """Edits at work on a copy of a save.

    A cached counter moves by as much as the edit moves the fresh count. So it stays exactly as
    right or as stale as it was, and a civil war's trigger is not refreshed by the way.
    """

    def __init__(self, save: Save) -> None:
        self.before = save
        self.save = save.copy()
        self.remarks: list[str] = []
        self._painter: Painter | None = None
        self._counts: dict[Civ, dict[CounterKey, int]] | None = None

    def city(self, name: Named) -> City:
        return city_in_use(self.save, name)

    def unit(self, civ: Named, slot: Named) -> Unit:
        """Find a unit that is in use."""
        unit = self.save.civs[civ].units[slot]
        if not unit.in_use:
            raise UnknownNameError(f"the {unit.civ.title} have no unit in slot {unit.slot}")
        return unit

    def tile(self, place: Where) -> Tile:
        return self.save.tiles[place_of(self.save, place)]

    def watch_counters(self) -> None:
        """Note the fresh counts, ahead of an edit that can move them."""
        if self._painter:
            vars(self._painter).pop("occupants", None)
        if self._counts is None:
            self._counts = self._fresh_counts()

    def adjust_counters(self) -> None:
        """Move the cached counters by as much as the fresh counts have moved."""
        for civ, earlier in (self._counts or {}).items():
            if not civ.active:
                continue
            for counter, value in fresh_counts(civ).items():
                shift(civ, counter, earlier[counter], value)
        self._counts = None

    def remark(self, remarks: Iterable[str]) -> None:
        self.remarks += [remark for remark in remarks if remark not in self.remarks]

    def paint(self, tile: Tile, terrain: int) -> None:
        """Change a tile's terrain. The world is surveyed once, when the edits are done."""
        self._painter = self._painter or Painter(self.save)
        if tile.position in self._painter.occupants:
            # A unit over the sea counts for no continent.
            self._counts = self._counts or self._fresh_counts()
        self._painter.paint(tile, terrain)

    def _fresh_counts(self) -> dict[Civ, dict[CounterKey, int]]:
        return {civ: fresh_counts(civ) for civ in self.save.civs if civ.active}

    def survey(self, everything: bool = False) -> None:
        """Bring continent numbers, site scores and coasts up to date with what was painted."""
        self.adjust_counters()
        if self._painter or everything:
            (self._painter or Painter(self.save)).finish(everything)
        self._painter = None

    def finish(self) -> Edited:
        """Settle what the edits have left open."""
        self.survey()
        require_playable(self.before, self.save)
        for civ, was in zip(self.save.civs.nations, self.before.civs.nations, strict=True):
            has_lost_all = (was.cities or was.units) and not (civ.cities or civ.units)
            if civ.active and has_lost_all and not civ.is_human:
                civs.free_slot(civ)
        self.remark(new_endings(self.before, self.save))
        return self.result()

    def result(self) -> Edited:
        """Give the save as it stands, with what has been removed from it."""
        self.save.mark_as_result(self.before)
        return Edited(self.before, self.save, [*losses(self.before, self.save), *self.remarks])


def checked_name(text: object) -> str:
    """Refuse what could not be told from a number, or typed again."""
    if not isinstance(text, str):
        raise CivError(f"{repr(text)[:80]} is no name: a name is text", "bad-value")
    if not normalize_name(text) or not text.isprintable() or as_integer(text) is not None:
        cause = f"{text[:80]!r} is no name: it must be printable, and more than a number"
        raise CivError(cause, "bad-value")
    return text
