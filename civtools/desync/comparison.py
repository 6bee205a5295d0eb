"""The result of comparing peers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from civtools.changes.diff import Diff
from civtools.changes.ignored import IgnoredKind
from civtools.common.results import to_jsonable
from civtools.output.result import Result


class Skipped(NamedTuple):
    """A file that was not used. `is_evidence` where it is a state, and so could hide a desync."""

    file: str
    reason: str
    is_evidence: bool = False

    def __str__(self) -> str:
        return f"{self.file}: {self.reason}"

    def to_json(self) -> dict[str, str]:
        """Return the file and the reason as JSON data."""
        return {"file": self.file, "reason": self.reason}


class PairDiff(NamedTuple):
    """The diff from one peer's state to another's, with the peers' names."""

    old: str
    new: str
    diff: Diff


class Growth(NamedTuple):
    """The number of changes between two peers at a tick, or None where a state is not available."""

    tick: int
    changes: int | None


class Explained(NamedTuple):
    """What a game's own rules say of how one state came from another."""

    old: str
    new: str
    explanation: Result

    def to_json(self) -> dict[str, Any]:
        """Return the explanation as JSON data, with the names of the two states."""
        return {"between": [self.old, self.new], **self.explanation.to_json()}


class Coverage(NamedTuple):
    """How much a verdict rests on.

    compared: the number of ticks.
    missing: by peer, the ticks that it lacks.
    ignored: the share of a state that the rules hide, from 0 to 1.
    """

    compared: int
    missing: dict[str, list[int]]
    ignored: float


@dataclass(frozen=True)
class Comparison(Result):
    """The verdict on several peers: whether, where and how their games diverge.

    groups: the peers by their checksum at the first divergence, largest group first.
    ticks_unknown: how many ticks, before any divergence, not every peer has.
    discounted: where they are in sync, what differs between their files and does not count.
    absent: the peers that lack the tick of the first divergence.
    diffs: from the largest group to each of the others.
    growth: the size of the first diff, and of the same peers' diff at some later ticks.
    agrees_again: the first agreed tick after the divergence.
    failures: the crashes and missing ticks of a test's runs.
    """

    first_divergence: int | None
    last_agreed: int | None
    groups: list[list[str]]
    ticks_compared: int
    ticks_unknown: int
    coverage: Coverage
    discounted: Sequence[IgnoredKind] = ()
    absent: Sequence[str] = ()
    diffs: Sequence[PairDiff] = ()
    growth: Sequence[Growth] = ()
    agrees_again: int | None = None
    explanations: Sequence[Explained] = ()
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()
    failures: Sequence[str] = ()

    @property
    def diverged(self) -> bool:
        """Whether any two peers differ at any tick."""
        return self.first_divergence is not None

    @property
    def failed(self) -> bool:
        """Whether the peers diverged, or a test run failed."""
        return self.diverged or bool(self.failures)

    @property
    def is_tie(self) -> bool:
        """Whether the peers diverged, and no group is larger than all others."""
        return self.diverged and len(self.groups[0]) == len(self.groups[1])

    @property
    def odd_ones(self) -> list[str]:
        """The peers outside the largest group. In a tie there are none."""
        if self.is_tie:
            return []
        return [name for group in self.groups[1:] for name in group]

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        """Return it as JSON data. Large groups of changes are cut short, unless `everything`."""
        diffs = [
            {"between": [pair.old, pair.new], **pair.diff.to_json(everything)}
            for pair in self.diffs
        ]
        first = diffs.pop(0) if diffs else {"between": None, "changes": [], "hints": []}
        fields = {name: value for name, value in vars(self).items() if name != "diffs"}
        return {
            "diverged": self.diverged,
            **to_jsonable(fields),
            "odd_ones": self.odd_ones,
            "tie": self.is_tie,
            **{key: first[key] for key in ("between", "changes", "hints")},
            "other_diffs": diffs,
        }
