"""An editing session on a copy of a save, and its result."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from civtools.analysis.diff.fields import Address
from civtools.analysis.diff.saves import diff_saves
from civtools.changes.diff import Change, Diff
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.name_match import as_integer, normalize_name
from civtools.common.results import to_jsonable
from civtools.editing import civs
from civtools.editing.losses import describe_losses
from civtools.editing.playability import new_endings, require_playable
from civtools.editing.terrain import Painter
from civtools.model.geometry import Where
from civtools.model.lookup import city_in_use, place_of
from civtools.model.names import Named
from civtools.model.paths.nodes import Key
from civtools.model.save import City, Civ, Tile, Unit
from civtools.output.result import Result
from civtools.rules.counters import CounterKey, fresh_counts, shift
from civtools.save import Save


@dataclass(frozen=True)
class Edited(Result):
    """The result of an edit. `before` is a copy, so later changes to the original do not affect it.

    remarks: what the user should know, starting with anything that the edit removed.
    summary: one sentence that says what a larger edit did. A patch has none.
    requested: the addresses of the fields and records that the user asked to change.
    skipped: the edits that `skip_missing` skipped, each with its reason.
    """

    before: Save
    after: Save
    remarks: list[str]
    summary: str = ""
    requested: frozenset[Address] = frozenset()
    skipped: tuple[str, ...] = ()

    @property
    def diff(self) -> Diff:
        """Every field that changed, with the remarks as its notes."""
        return diff_saves(self.before, self.after).with_notes(self.remarks)

    def is_requested(self, change: Change) -> bool:
        """Return whether the user asked for a change, as opposed to its being a side effect."""
        address = tuple(change.address)
        return any(address[:length] in self.requested for length in range(len(address) + 1))

    def to_json(self) -> dict[str, Any]:
        """Return the remarks and changes as JSON data."""
        document = {"notes": self.remarks, "changes": to_jsonable(self.diff.changes)}
        return document | ({"skipped": list(self.skipped)} if self.skipped else {})


class Session:
    """Edits in progress on a copy of a save.

    Each cached counter changes by the same amount as the true count. A stale counter therefore
    stays stale, and an edit does not refresh a civil war's trigger as a side effect.
    """

    def __init__(self, save: Save) -> None:
        self.before = save
        self.save = save.copy()
        self.remarks: list[str] = []
        self.summary = ""
        self._requested: set[Address] = set()
        self._painter: Painter | None = None
        self._counts: dict[Civ, dict[CounterKey, int]] = {}

    def city(self, name: Named) -> City:
        """Return a city that is in use."""
        return city_in_use(self.save, name)

    def unit(self, civ: Named, slot: Named) -> Unit:
        """Return a unit that is in use."""
        unit = self.save.civs[civ].units[slot]
        if not unit.in_use:
            raise UnknownNameError(f"the {unit.civ.title} have no unit in slot {unit.slot}")
        return unit

    def tile(self, place: Where) -> Tile:
        """Return the tile at a position or city."""
        return self.save.tiles[place_of(self.save, place)]

    @contextmanager
    def undo_on_error(self) -> Iterator[None]:
        """Restore the save and the remarks if the block raises a `CivError`."""
        save, remarks = self.save.copy(), list(self.remarks)
        try:
            yield
        except CivError:
            self.save.sve[:] = save.sve
            if save.has_map:
                self.save.pixels[:] = save.pixels
            self.remarks, self._counts = remarks, {}
            self._forget_occupants()
            raise

    def _forget_occupants(self) -> None:
        if self._painter:
            vars(self._painter).pop("occupants", None)

    def watch_counters(self, *slots: int) -> None:
        """Record the true counts before an edit that may change those of some civs, or of any."""
        self._forget_occupants()
        self._record_counts(slots)

    def _record_counts(self, slots: Container[int] = ()) -> None:
        for civ in self.save.civs:
            if civ.active and civ not in self._counts and (not slots or civ.slot in slots):
                self._counts[civ] = fresh_counts(civ)

    def adjust_counters(self) -> None:
        """Change the cached counters by the same amounts as the true counts."""
        for civ, earlier in self._counts.items():
            if not civ.active:
                continue
            for counter, value in fresh_counts(civ).items():
                shift(civ, counter, earlier[counter], value)
        self._counts = {}

    def remark(self, remarks: Iterable[str]) -> None:
        """Add remarks for the user, skipping duplicates."""
        self.remarks += [remark for remark in remarks if remark not in self.remarks]

    def report(self, remarks: list[str]) -> str:
        """Add remarks, and return the first, which summarizes the edit."""
        self.remark(remarks)
        return remarks[0]

    def mark_requested(self, *address: Key) -> None:
        """Record that the user asked to change a field, or anything in a record."""
        self._requested.add(address)

    def paint(self, tile: Tile, terrain: int) -> None:
        """Change a tile's terrain. The world is surveyed once, when the edits are done."""
        self._painter = self._painter or Painter(self.save)
        if tile.position in self._painter.occupants:
            # A unit at sea is not counted for any continent.
            self._record_counts()
        self._painter.paint(tile, terrain)

    def survey(self, everything: bool = False) -> None:
        """Update continent numbers, site scores and coasts after painting."""
        self.adjust_counters()
        if self._painter or everything:
            (self._painter or Painter(self.save)).finish(everything)
        self._painter = None

    def finish(self) -> Edited:
        """Complete any deferred work, check that the game is playable, and return the result."""
        self.survey()
        require_playable(self.before, self.save)
        for civ, was in zip(self.save.civs.nations, self.before.civs.nations, strict=True):
            has_lost_all = (was.cities or was.units) and not (civ.cities or civ.units)
            if civ.active and has_lost_all and not civ.is_human:
                civs.free_slot(civ)
        self.remark(new_endings(self.before, self.save))
        return self.result()

    def result(self) -> Edited:
        """Return the result without further checks, with remarks on what was removed."""
        self.save.mark_as_result(self.before)
        remarks = [*describe_losses(self.before, self.save), *self.remarks]
        return Edited(self.before, self.save, remarks, self.summary, frozenset(self._requested))


def validate_name(text: object) -> str:
    """Return a name, or refuse one that looks like a number or cannot be typed."""
    if not isinstance(text, str):
        raise CivError(f"{repr(text)[:80]} is not a valid name: it must be text", "bad-value")
    if not normalize_name(text) or not text.isprintable() or as_integer(text) is not None:
        cause = f"{text[:80]!r} is not a valid name: it must be printable, and not just a number"
        raise CivError(cause, "bad-value")
    return text
