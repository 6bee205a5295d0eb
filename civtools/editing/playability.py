"""Checks that an edited game is still playable.

They run after all edits are made, so the order of the edits does not matter.
"""

from collections.abc import Iterator

from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.editing.units import is_stranded
from civtools.model.save import Unit
from civtools.rules.endings import can_survive
from civtools.rules.great_library import will_overflow
from civtools.save import Save
from civtools.validation import cross_checks, endings
from civtools.validation.finding import Finding


def require_playable(before: Save, after: Save) -> None:
    """Refuse a result that the game would discard or end on loading, or that strands units."""
    if after.game.turn == 0 and before.game.turn != 0 and not after.is_windows:
        cause = "the game discards a save at turn 0 and starts a new game"
        raise CivError(cause, "would-damage", hint="use turn 1 or later")
    if _is_human_lost(after) and (
        after.game.human != before.game.human or not _is_human_lost(before)
    ):
        raise CivError(
            f"your civ, the {after.human.title}, would have no city and no Settlers, "
            "so you would lose as soon as the game loads"
        )
    if will_overflow(after) and not will_overflow(before):
        cause = (
            "a destroyed Great Library corrupts the game while nobody knows University. "
            "Set wonders.Great_Library=none instead"
        )
        raise CivError(cause, "would-damage")
    _require_consistent(before, after)
    _require_none_stranded(before, after)


def _require_consistent(before: Save, after: Save) -> None:
    """Refuse values that fail a cross-check, which `check` would report as damage."""
    for verify in cross_checks.VERIFIERS:
        errors = [finding for finding in verify(after) if finding.severity == "error"]
        if errors and not any(finding.severity == "error" for finding in verify(before)):
            raise CivError(
                f"the result would be a damaged save. {errors[0].message}", "would-damage"
            )


def _is_human_lost(save: Save) -> bool:
    human = save.civs.get(save.game.human)
    return human is not None and not can_survive(human)


def _require_none_stranded(before: Save, after: Save) -> None:
    """Refuse a change to a unit type that strands its units. Unit edits check their own tiles."""
    if not after.has_map or _movement_stats(before) == _movement_stats(after):
        return
    stranded_already = {(unit.civ.slot, unit.slot) for unit in _stranded(before)}
    stranded = [
        unit for unit in _stranded(after) if (unit.civ.slot, unit.slot) not in stranded_already
    ]
    if stranded:
        first = stranded[0]
        raise CivError(
            f"this would strand {pluralize(len(stranded), 'unit')}, such as the "
            f"{first.civ.possessive} {first.title} at {first.position}; move or remove them first"
        )


def _movement_stats(save: Save) -> list[tuple[int, int, int]]:
    return [(stats.domain, stats.capacity, stats.fuel) for stats in save.unit_types]


def _stranded(save: Save) -> Iterator[Unit]:
    return (
        unit
        for unit in save.units
        if unit.has_known_type and unit.position.on_map and is_stranded(unit)
    )


def new_endings(before: Save, after: Save) -> list[str]:
    """Return remarks if an edit ends the game or a civ, or prevents the game from ending."""
    known = {finding.key for finding in _endings(before)}
    return [f"{finding.message}." for finding in _endings(after) if finding.key not in known]


def _endings(save: Save) -> Iterator[Finding]:
    yield from endings.verify_rivals(save)
    yield from endings.verify_date(save)
    yield from endings.verify_landings(save)
