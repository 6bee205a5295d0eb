"""`repair`: mending what has one right answer, and nothing that is sound."""

from collections.abc import Callable
from typing import Any, NamedTuple

from civtools.common.results import as_text, plain
from civtools.desync.diff.changes import Diff
from civtools.jobs.check.check import check
from civtools.jobs.check.finding import Finding
from civtools.jobs.diff.saves import diff_saves
from civtools.jobs.repair import derived, links
from civtools.jobs.repair.earlier import restore
from civtools.jobs.repair.log import mend_length
from civtools.model.loading import SaveLike, opened
from civtools.model.save import Save

_REASONS = {
    "unreadable": "only another copy of the MAP can mend this",
    "turn-zero": "the game was played, and its year does not tell the turn",
    "human-lost": "give the human a city or Settlers, or another civ to play",
    "never-ends": "it may be meant, and the game plays on all the same",
    "map-mismatch": "only the right MAP can mend this",
    "city-without-tile": "either the city's position or the map is wrong",
    "tile-without-city": "either a city is missing or the map is wrong",
    "history-broken": "sound entries may follow the damage, and cutting the log would drop them",
    **dict.fromkeys(("unit-home", "city-route"), "the city's slot may be what is wrong"),
    **dict.fromkeys(
        ("ring-broken", "ring-mixed", "ghost-flag"), "a unit's type or place may be what is wrong"
    ),
    **dict.fromkeys(
        ("tile-range", "terrain-overwritten"), "an earlier save can tell what was there"
    ),
    "continent-numbers": "the terrain may be what is wrong; if it is as meant, survey the world",
    "works-terrain": "the terrain may be what is wrong",
    **dict.fromkeys(("city-at-sea", "unit-adrift"), "either its place or the terrain is wrong"),
    **dict.fromkeys(("city-workers", "city-specialists"), "the city's size may be what is wrong"),
    "city-name": "the other name is not on record; give one of the cities a new name",
    "tribe-mask": "the tribe may be what is wrong",
    "destroyed-twice": "either entry may be the true one",
    "spaceship-empty": "either the parts are lost, or it was never launched",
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


# In this order: a city that is back in use makes the links to it sound again.
_MENDS: dict[str, Callable[[Save, Finding], None]] = {
    "tile-without-city": links.revive_city,
    "unit-home": links.unlink,
    "city-route": links.unlink,
    "ring-broken": links.relink,
    "ring-mixed": links.relink,
    "ghost-flag": links.settle,
    "missing-flag": links.settle,
    "city-mark": links.settle,
    "human-mask": lambda save, _: save.game.human_mask.become([save.game.human]),
    "active-mask": derived.mark_alive,
    "human-lost": derived.mark_alive,
    "turn-zero": derived.restore_turn,
    "history-broken": lambda save, _: mend_length(save),
    "continent-numbers": derived.renumber,
    "works-terrain": derived.clear_work,
    "city-name": derived.restore_name,
    "city-unexplored": derived.explore_city,
    "tribe-mask": derived.match_tribe_mask,
    "fatal-population": derived.count_population,
    "city-specialists": derived.place_workers,
    "city-workers": derived.place_workers,
}
MENDED_CODES = tuple(_MENDS)

# A mend rests on other fields, and waits while a finding shows that those may be wrong.
_CAST_DOUBT_ON = {
    "map-mismatch": (links.unlink, derived.clear_work, derived.renumber, derived.place_workers),
    "terrain-overwritten": (derived.clear_work, derived.renumber),
    "history-broken": (derived.match_tribe_mask,),
    "history-range": (derived.match_tribe_mask,),
    "tile-range": (derived.clear_work,),
    "continent-numbers": (derived.clear_work,),
}


def repair(save: SaveLike, earlier: SaveLike | None = None) -> Repaired:
    """Mend, on a copy of the save, what has one right answer, and say why the rest is left.

    An `earlier` save of the same game also gives back what play cannot have changed.
    """
    with opened(save) as before:
        after, found = before.copy(), _faults(before)
        if earlier is not None:
            with opened(earlier) as witness:
                restore(after, witness, found)
        _mend(after, found if earlier is None else _faults(after))
        remaining = _faults(after)
        still_there = {(finding.code, finding.address) for finding in remaining}
        mended = [each for each in found if (each.code, each.address) not in still_there]
        unknown = "the right value cannot be known"
        left = [(each, _REASONS.get(each.code, unknown)) for each in remaining]
        return Repaired(before, after, mended, left)


def _mend(save: Save, found: list[Finding]) -> None:
    doubtful = {mend for finding in found for mend in _CAST_DOUBT_ON.get(finding.code, ())}
    for code, mend in _MENDS.items():
        for finding in found:
            if finding.code == code and mend not in doubtful:
                mend(save, finding)


def _faults(save: Save) -> list[Finding]:
    return [finding for finding in check(save) if finding.severity != "note"]
