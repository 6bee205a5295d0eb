"""The first step of a replay whose result differs from a later save."""

from typing import Any, NamedTuple

from civtools.analysis.diff.fields import FieldChange, differing_fields
from civtools.analysis.explain.attempts import ReplayAttempt
from civtools.analysis.explain.watched_save import ReplayStage
from civtools.analysis.replay.replay import Capture
from civtools.changes.diff import format_value
from civtools.common.wording import printable
from civtools.model.ids import Building
from civtools.model.paths.nodes import Key
from civtools.model.paths.tree import Root
from civtools.rules import events
from civtools.save import Save

_FILE_PROPERTIES = (("game", "edition"), ("game", "has_map"), ("game", "map_damage"))
# The write-up's numbers of some steps.
_CLEARING_THE_SLOT = 5
_DIVIDING_CITIES = 16
_SORTING_UNITS = 19
_REBELS_CAPITAL = 20
_LOYALISTS_CAPITAL = 21
_ORDERING_A_PALACE = 22


class Mismatch(NamedTuple):
    """The first field in which a save differs from a replay.

    `step` is None for a field that no step writes.
    """

    step: str | None
    writeup_steps: tuple[int, ...]
    city: int | None
    path: str
    expected: Any
    found: Any
    text: str
    other_paths: list[str]


class _Fault(NamedTuple):
    """A field that differs from the replay's, and the step responsible, if any."""

    change: FieldChange
    stage: ReplayStage | None


def find_mismatch(before: Save, after: Save, attempt: ReplayAttempt) -> Mismatch | None:
    """Return the earliest mismatch between a replay and the second save, if there is one."""
    changes = differing_fields(attempt.expected, after)
    if not changes:
        return None
    captures = {
        index: result
        for index, (_, result) in enumerate(attempt.captures)
        if isinstance(result, Capture)
    }
    is_one_capture = len(attempt.captures) == 1
    fault = None
    if is_one_capture and captures:
        fault = _wrong_decision(captures[0], after, changes)
    if fault is None:
        fault = _StepFinder(before, after, attempt, captures).earliest(changes)
    change, stage = fault
    other_paths = [each.path for each in changes if each is not change]
    if stage is None:
        text = printable(f"{_describe(change, None)}; no step writes this field")
        return Mismatch(None, (), None, change.path, change.old, change.new, text, other_paths)

    capture = captures.get(stage.capture)
    where, city = step_name(stage.title, stage.writeup_steps), None
    if capture:
        city = capture.staged.city.slot
        if not is_one_capture:
            where += f" at {capture.staged.city}"
    return Mismatch(
        step=stage.title,
        writeup_steps=stage.writeup_steps,
        city=city,
        path=change.path,
        expected=change.old,
        found=change.new,
        text=printable(f"{where}: {_describe(change, capture)}"),
        other_paths=other_paths,
    )


class _StepFinder:
    """Attributes each field that differs from a replay's result to one of its steps."""

    def __init__(
        self, before: Save, after: Save, attempt: ReplayAttempt, captures: dict[int, Capture]
    ) -> None:
        self._expected, self._after, self._captures = attempt.expected, after, captures
        self._before_root = Root(before)
        self._expected_root = Root(attempt.expected)
        self._after_root = Root(after)

    def earliest(self, changes: list[FieldChange]) -> _Fault:
        """Return the earliest step's change. Unused bytes come after the game's own fields."""
        faults = [_Fault(change, self._stage_of(change)) for change in changes]
        return min(faults, key=lambda each: (self._order_of(each), each.change.kind == "leftover"))

    def _order_of(self, fault: _Fault) -> int:
        if fault.stage is None:
            return len(self._expected.stages)
        return fault.stage.order

    def _stage_of(self, change: FieldChange) -> ReplayStage | None:
        if change.address[:2] in _FILE_PROPERTIES:
            return None
        address = tuple(key for key in change.address if key != "bytes")
        root = self._after_root if change.kind == "added" else self._expected_root
        writer = self._expected.responsible_step(root.at(*address).spans(), self._after)
        for index, capture in self._captures.items():
            step = self._step_that_should_write(address, capture, writer)
            for stage in self._expected.stages:
                if stage.capture == index and step in stage.writeup_steps:
                    return stage
        return writer

    def _step_that_should_write(
        self, address: tuple[Key, ...], capture: Capture, writer: ReplayStage | None
    ) -> int | None:
        """Return the step responsible for a field that the replay had no reason to write."""
        rebels = capture.rebels
        match address:
            case ("civs", slot, "units" | "units_active", *_) if slot == rebels:
                # Clearing the slot wrote these too, but cannot have left anything new.
                is_new = self._after_root.at(*address).raw() != self._before_root.at(*address).raw()
                if is_new and (not writer or writer.writeup_steps == (_CLEARING_THE_SLOT,)):
                    return _SORTING_UNITS
            case ("cities", _, "owner") if rebels and not writer:
                return _DIVIDING_CITIES
            case ("cities", slot, "buildings", Building.PALACE) if rebels and not writer:
                if self._after.cities[slot].owner == rebels:
                    return _REBELS_CAPITAL
                return _LOYALISTS_CAPITAL
            case ("cities", _, "production") if capture.split == "failed" and not writer:
                return _ORDERING_A_PALACE
        return None


def _wrong_decision(capture: Capture, after: Save, changes: list[FieldChange]) -> _Fault | None:
    """Return any fault in steps 1 and 2, which write nothing but decide on a war and a slot."""
    before, owner = capture.before, capture.staged.owner.slot
    misplaced: dict[Key, FieldChange] = {}
    for change in changes:
        match change.address:
            case ("cities", slot, "owner") if slot != capture.staged.city.slot:
                if before.cities[slot].owner == owner:
                    misplaced[slot] = change
    if not misplaced:
        return None
    new_owners = {after.cities[slot].owner for slot in misplaced} - {owner, capture.rebels}
    has_other_rebels = any(_has_rebels(slot, before, after) for slot in new_owners)
    lacks_its_rebels = capture.rebels is not None and not _has_rebels(capture.rebels, before, after)
    if not (has_other_rebels or lacks_its_rebels):
        return None
    first = next(iter(misplaced.values()))
    trigger = next(event for event in capture.events if isinstance(event, events.Trigger))
    if has_other_rebels and trigger.fires:
        return _Fault(first, ReplayStage(0, 0, "Rebel slot", (2,)))
    return _Fault(first, ReplayStage(0, 0, "Conditions", (1,)))


def _has_rebels(slot: int, before: Save, after: Save) -> bool:
    """Return whether a slot has changed as it would if rebels had taken it."""
    was, now = before.civs.get(slot), after.civs.get(slot)
    if was is None or now is None:
        return False
    return (was.active, was.tribe, was.last_audience) != (now.active, now.tribe, now.last_audience)


def step_name(title: str, numbers: tuple[int, ...]) -> str:
    """Return a step's title, with its numbers in the write-up if it has any."""
    if not numbers:
        return title
    if numbers[0] == numbers[-1]:
        return f"{title} (step {numbers[0]})"
    return f"{title} (steps {numbers[0]}-{numbers[-1]})"


def _describe(change: FieldChange, capture: Capture | None) -> str:
    if capture and change.address == ("civs", capture.rebels, "treasury"):
        return f"the rebels should have {change.old} gold, but have {change.new} ({change.path})"
    return f"{change.path} should be {value_text(change.old)}, but is {value_text(change.new)}"


def value_text(value: object) -> str:
    """Return a field's value as short text."""
    if value is None:
        return "nothing"
    return format_value(value)
