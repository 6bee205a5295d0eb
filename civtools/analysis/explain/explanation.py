"""The result of `explain`."""

from dataclasses import dataclass
from typing import Any

from civtools.analysis.audit.rule import AuditFinding
from civtools.analysis.explain.claims import Claim, ExplainedLoss
from civtools.analysis.explain.mismatch import Mismatch
from civtools.analysis.replay.replay import Replay
from civtools.changes.diff import Change
from civtools.common.results import to_jsonable
from civtools.common.wording import pluralize
from civtools.output.result import Result
from civtools.save import Save


@dataclass(frozen=True)
class Explanation(Result):
    """What happened between two saves.

    exact: whether replaying the captures reproduces the second save, byte for byte.
    departs: the first mismatch with the replay, for two saves of one turn.
    fits_writeup: whether the write-up's rules would reproduce the save instead.
    accounted: with turns in between, the changes that a replayed capture also makes.
    ordinary: all other changes, which were not examined.
    destroyed: the cities that are gone, with no sign of a capture.
    impossible: the changes that the audit finds impossible in play.
    """

    before: Save
    after: Save
    exact: bool
    captures: list[ExplainedLoss]
    replay: Replay
    departs: Mismatch | None
    fits_writeup: bool
    accounted: list[Claim]
    ordinary: list[Change]
    destroyed: list[ExplainedLoss]
    impossible: list[AuditFinding]

    @property
    def turns_between(self) -> int:
        """The number of turns from the first save to the second."""
        return self.after.game.turn - self.before.game.turn

    @property
    def headline(self) -> str:
        """The lost cities, and whether the replay matches the second save."""
        parts = []
        if self.captures:
            parts.append(f"{pluralize(len(self.captures), 'city')} captured")
        if self.destroyed:
            parts.append(f"{pluralize(len(self.destroyed), 'city')} destroyed with no known captor")
        losses = " and ".join(parts) or "No cities captured"
        if self.turns_between:
            return f"{losses} in {pluralize(self.turns_between, 'turn')}."
        if self.captures and self.exact:
            return f"{losses}. The replay matches the second save exactly."
        if self.captures:
            return f"{losses}. The replay does not match the second save."
        return f"{losses}. The saves {'are identical' if self.exact else 'differ in other ways'}."

    def to_json(self) -> dict[str, Any]:
        """Return the explanation as JSON data."""
        return {
            "exact": self.exact,
            "turns_between": self.turns_between,
            "captures": to_jsonable(self.captures),
            "destroyed": to_jsonable(self.destroyed),
            "departs": to_jsonable(self.departs),
            "fits_writeup": self.fits_writeup,
            "accounted": to_jsonable(self.accounted),
            "impossible": to_jsonable(self.impossible),
            "summary": self.headline,
            "ordinary": [change.path for change in self.ordinary],
        }
