"""The result of comparing peers, as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from civtools.common.results import Result, as_text, to_jsonable
from civtools.common.wording import format_percent, join_and, join_some, pluralize
from civtools.desync.diff.changes import Diff
from civtools.desync.diff.discounts import Discount, discounts_line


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


def skipped_lines(skipped: Iterable[Skipped]) -> Iterator[str]:
    """Yield one line for each reason that files were skipped."""
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason].append(each.file)
    for reason, files in by_reason.items():
        yield f"Skipped {join_some(files, 4)}: {reason}."


class PairDiff(NamedTuple):
    """The diff from one peer's state to another's, with the peers' names."""

    old: str
    new: str
    diff: Diff


class Growth(NamedTuple):
    """The number of changes between two peers at a tick, or None where a state is not at hand."""

    tick: int
    changes: int | None


class Explained(NamedTuple):
    """What a game's own rules say of how one state came from another."""

    old: str
    new: str
    explanation: Result

    def __str__(self) -> str:
        heading = as_text(f"From {self.old} to {self.new}:")
        return f"{heading} {self.explanation}"

    def to_json(self) -> dict[str, Any]:
        """Give the explanation as JSON data, with the names of the two states."""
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


class Comparison(NamedTuple):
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
    discounted: Sequence[Discount] = ()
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
        """Whether the peers diverged, or a test's run went wrong."""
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

    def verdict(self) -> Iterator[str]:
        """Yield the lines that say whether and where the peers diverge."""
        yield from self.failures
        if not self.failed:
            counts = f"{pluralize(self.ticks_compared, 'tick')} compared"
            if self.ticks_unknown:
                counts += f", {self.ticks_unknown:,} not compared"
            peers = join_and(self.groups[0])
            yield f"{peers} are in sync through tick {self.last_agreed} ({counts})."
            if self.discounted:
                yield discounts_line(self.discounted)
        if not self.diverged:
            return
        yield f"First divergence at tick {self.first_divergence}."
        if self.last_agreed is None:
            yield "No earlier tick is agreed."
        else:
            yield f"Last agreed at tick {self.last_agreed}."
        yield self._sides_line()
        if self.absent:
            yield f"Unknown at that tick: {join_and(self.absent)}."
        if self.ticks_unknown:
            yield f"{pluralize(self.ticks_unknown, 'earlier tick')} could not be compared."
        if not self.diffs:
            yield "There is no diff, because the states of that tick are not available."

    def _sides_line(self) -> str:
        sides = " against ".join(join_and(group) for group in self.groups)
        if len(self.odd_ones) > 1:
            return f"The odd ones out: {join_and(self.odd_ones)} ({sides})."
        if self.odd_ones:
            return f"The odd one out: {join_and(self.odd_ones)} ({sides})."
        if sum(len(group) for group in self.groups) > 2:
            return f"It is a tie: {sides}."
        return f"The peers: {sides}."

    def aftermath(self) -> Iterator[str]:
        """Give the lines on the ticks after the first divergence."""
        known = [f"{tick}: {changes:,}" for tick, changes in self.growth if changes is not None]
        if len(known) > 1:
            yield f"Changes by tick: {', '.join(known)}."
        if self.agrees_again is not None:
            yield f"The peers agree again at tick {self.agrees_again}."

    def omissions(self) -> Iterator[str]:
        """Give the lines on what was left out."""
        if self.coverage.ignored:
            yield f"The rules hide up to {format_percent(self.coverage.ignored)} of a state."
        yield from self.notes
        yield from skipped_lines(self.skipped)

    def __str__(self) -> str:
        parts = [as_text(*self.verdict())]
        parts += [str(explained) for explained in self.explanations]
        parts += [f"{pair.old} -> {pair.new}\n{pair.diff}" for pair in self.diffs]
        parts += [as_text(line) for line in (*self.aftermath(), *self.omissions())]
        return "\n".join(parts)

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        """Give it as JSON data. Large groups of changes are cut short, unless `everything`."""
        diffs = [
            {"between": [pair.old, pair.new], **pair.diff.to_json(everything)}
            for pair in self.diffs
        ]
        first = diffs.pop(0) if diffs else {"between": None, "changes": [], "hints": []}
        fields = {name: value for name, value in self._asdict().items() if name != "diffs"}
        return {
            "diverged": self.diverged,
            **to_jsonable(fields),
            "odd_ones": self.odd_ones,
            "tie": self.is_tie,
            **{key: first[key] for key in ("between", "changes", "hints")},
            "other_diffs": diffs,
        }
