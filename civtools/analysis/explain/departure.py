"""The first step of a replay whose bytes a later save does not have."""

from typing import Any, NamedTuple

from civtools.analysis.diff.fields import FieldChange, differing_fields
from civtools.analysis.explain.attempts import ReplayAttempt
from civtools.analysis.explain.watched_save import ReplayStage
from civtools.analysis.replay.replay import Capture
from civtools.common.changes import brief
from civtools.common.wording import printable
from civtools.model.ids import Building
from civtools.model.save import Save
from civtools.paths.tree import Root
from civtools.rules import events


class Departure(NamedTuple):
    """Where a save leaves the rules. `step` is None for a field that no step writes."""

    step: str | None
    writeup_steps: tuple[int, ...]
    city: int | None
    path: str
    expected: Any
    found: Any
    text: str
    other_paths: list[str]


def find_departure(before: Save, after: Save, attempt: ReplayAttempt) -> Departure | None:
    changes = differing_fields(attempt.expected, after)
    if not changes:
        return None
    captures = [each if isinstance(each, Capture) else None for _, each in attempt.captures]
    roots = Root(attempt.expected), Root(after)
    blamed = [(_blame(change, attempt, captures, roots, before), change) for change in changes]
    stage, change = min(
        blamed,
        key=lambda pair: (
            pair[0].order if pair[0] else len(attempt.expected.stages),
            pair[1].kind == "leftover",
        ),
    )
    main = captures[0] if len(captures) == 1 else None
    if main and (decision := _wrong_decision(main, after, changes)):
        stage, change = decision
    capture = captures[stage.capture] if stage else None
    where = _name(stage, capture if captures[1:] else None)
    text = f"{where}: {_complaint(change, capture)}"
    return Departure(
        stage.title if stage else None,
        stage.writeup_steps if stage else (),
        capture.staged.city.slot if capture else None,
        change.path,
        change.old,
        change.new,
        printable(text),
        [each.path for each in changes if each is not change],
    )


def _blame(
    change: FieldChange,
    attempt: ReplayAttempt,
    captures: list[Capture | None],
    roots: tuple[Root, Root],
    before: Save,
) -> ReplayStage | None:
    if change.address[:2] in (("game", "edition"), ("game", "has_map"), ("game", "map_damage")):
        return None
    address = tuple(key for key in change.address if key != "bytes")
    node = roots[change.kind == "added"].at(*address)
    stage = attempt.expected.author(node.spans(), roots[1].save)
    for index, capture in enumerate(captures):
        rebels = capture and capture.rebels
        step = None
        match address:
            case ("civs", slot, "units" | "units_active", *_) if rebels and slot == rebels:
                # Clearing the slot wrote these too, but cannot have left anything new.
                is_new = roots[1].at(*address).raw() != Root(before).at(*address).raw()
                step = 19 if is_new and (not stage or stage.writeup_steps == (5,)) else None
            case ("cities", _, "owner") if rebels and not stage:
                step = 16
            case ("cities", slot, "buildings", Building.PALACE) if rebels and not stage:
                step = 20 if roots[1].save.cities[slot].owner == rebels else 21
            case ("cities", _, "production") if capture and capture.split == "failed" and not stage:
                step = 22
        for each in attempt.expected.stages:
            if each.capture == index and step in each.writeup_steps:
                return each
    return stage


def _wrong_decision(
    capture: Capture, after: Save, changes: list[FieldChange]
) -> tuple[ReplayStage, FieldChange] | None:
    """Steps 1 and 2 write nothing. They show in whether there are rebels, and in which slot."""
    before, (_, owner, fallen, *_) = capture.before, capture.staged
    moved = [
        change
        for change in changes
        if change.address[::2] == ("cities", "owner") and change.address[1] != fallen.slot
        if before.cities[change.address[1]].owner == owner.slot
    ]
    heirs = {after.cities[change.address[1]].owner for change in moved} - {owner.slot}
    risen = {slot for slot in heirs if _has_risen(slot, before, after)} - {capture.rebels}
    is_missing = capture.rebels is not None and not _has_risen(capture.rebels, before, after)
    if not (moved and (risen or is_missing)):
        return None
    trigger = next(event for event in capture.events if isinstance(event, events.Trigger))
    if risen and trigger.fires:
        return ReplayStage(0, 0, "Rebel slot", (2,)), moved[0]
    return ReplayStage(0, 0, "Conditions", (1,)), moved[0]


def _has_risen(slot: int, before: Save, after: Save) -> bool:
    def traits(save: Save) -> object:
        civ = save.civs.get(slot)
        return civ and (civ.active, civ.tribe, civ.last_audience)

    return traits(before) != traits(after)


def _name(stage: ReplayStage | None, capture: Capture | None) -> str:
    if stage is None:
        return "no step writes this"
    ends = dict.fromkeys(map(str, stage.writeup_steps[:1] + stage.writeup_steps[-1:]))
    step = f"step {'-'.join(ends)} ({stage.title})" if ends else f'the step "{stage.title}"'
    return f"{step} at {capture.staged.city}" if capture else step


def _complaint(change: FieldChange, capture: Capture | None) -> str:
    match change.address:
        case ("civs", slot, "treasury") if capture and slot == capture.rebels:
            return (
                f"the rebels should have {change.old} gold, and have {change.new} ({change.path})"
            )
    old, new = ("nothing" if each is None else brief(each) for each in (change.old, change.new))
    return f"{change.path} should be {old}, and is {new}"
