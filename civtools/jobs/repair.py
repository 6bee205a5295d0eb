"""Mending the findings that have one right answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from civformats.history import read_entries, readable_length
from civtools.common.results import as_text, plain
from civtools.desync.diff.changes import Diff
from civtools.jobs.check.check import check
from civtools.jobs.check.findings import Finding
from civtools.jobs.diff.saves import diff_saves
from civtools.model.geometry import Position
from civtools.model.loading import SaveLike, opened
from civtools.model.save import Save
from civtools.model.tables import NONE
from civtools.paths.nodes import NumberNode
from civtools.paths.tree import Root
from civtools.rules import stacks

_SOUND_ENTRIES = 3

_REASONS = {
    "unreadable": "only another copy of the MAP can mend this",
    "map-mismatch": "only the right MAP can mend this",
    "city-without-tile": "either the city's position or the map is wrong",
    "tile-without-city": "either a city is missing or the map is wrong",
    "history-broken": "sound entries follow the damage, and cutting the log would drop them",
    "wonder-site": "it may have stood in any city, or in none",
    "barbarian-library": "that is how the game went; give the city to another civ to be safe",
    "endless-pollution": "that is how the game went; lower the difficulty to be safe",
    **dict.fromkeys(
        ("units-full", "cities-full", "history-full"), "making room would lose something"
    ),
}


class Repaired(NamedTuple):
    """The result of a repair. Each finding that is `left` comes with the reason."""

    before: Save
    after: Save
    mended: list[Finding]
    left: list[tuple[Finding, str]]

    @property
    def diff(self) -> Diff:
        return diff_saves(self.before, self.after)

    @property
    def summary(self) -> str:
        return f"{len(self.mended)} mended, {len(self.left)} left"

    def to_json(self) -> dict[str, Any]:
        return {
            "mended": plain(self.mended),
            "left": [{**finding.to_json(), "reason": reason} for finding, reason in self.left],
            "changes": plain(self.diff.changes),
        }

    def __str__(self) -> str:
        mended = (f"Mended {finding}" for finding in self.mended)
        return as_text(self.summary, *mended, *(f"Left {each} ({why})" for each, why in self.left))


def _unlink(save: Save, finding: Finding) -> None:
    node = Root(save).at(*finding.address)
    assert isinstance(node, NumberNode)
    node.write(NONE)


def _relink(save: Save, finding: Finding) -> None:
    _, civ, _, slot, _ = finding.address
    units = save.civs[civ].units
    stacks.link_ring(units.at(units[slot].position))


def _settle(save: Save, finding: Finding) -> None:
    stacks.settle(save.tiles[Position.parse(str(finding.address[1]))])


def _cut_history(save: Save, _: Finding) -> None:
    log = save.history_bytes if save.game.history_length >= 0 else bytes(save.game.history)
    end = readable_length(log)
    if not any(_is_sound(log[start:]) for start in range(end + 1, min(end + 16, len(log)))):
        save.game.history_length = end


def _is_sound(rest: bytes) -> bool:
    entries = list(read_entries(rest))
    turns = [entry.turn for entry in entries]
    return (
        len(entries) >= _SOUND_ENTRIES and entries[-1].end == len(rest) and turns == sorted(turns)
    )


_MENDS: dict[str, Callable[[Save, Finding], None]] = {
    "ring-broken": _relink,
    "ring-mixed": _relink,
    "ghost-flag": _settle,
    "missing-flag": _settle,
    "city-mark": _settle,
    "unit-home": _unlink,
    "city-route": _unlink,
    "human-mask": lambda save, _: save.game.human_mask.become([save.game.human]),
    "active-mask": lambda save, finding: save.game.active_mask.add(finding.address[-1]),
    "history-broken": _cut_history,
}
MENDED_CODES = tuple(_MENDS)


def repair(save: SaveLike) -> Repaired:
    """Mend, on a copy of the save, what has one right answer, and say why the rest is left."""
    with opened(save) as before:
        return _repair(before)


def _repair(save: Save) -> Repaired:
    after = save.copy()
    found = check(save)
    for finding in found:
        if finding.code in _MENDS:
            _MENDS[finding.code](after, finding)
    remaining = [finding for finding in check(after) if finding.severity != "note"]
    mended = [finding for finding in found if finding.code in _MENDS and finding not in remaining]
    unknown = "the right value cannot be known"
    return Repaired(
        save, after, mended, [(each, _REASONS.get(each.code, unknown)) for each in remaining]
    )
