"""Lining peers up by tick."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.results import Result, as_text, plain
from civtools.common.wording import counted, listed
from civtools.desync.diff.changes import Diff
from civtools.desync.formats.state import IgnoredPaths
from civtools.desync.sources import Source

_GROWTH_SAMPLES = 8
_SHA256_DIGITS = 64


class PairDiff(NamedTuple):
    old: str
    new: str
    diff: Diff


class Growth(NamedTuple):
    """`changes` is None where a state is not at hand."""

    tick: int
    changes: int | None


class Explained(NamedTuple):
    """What a game's own rules say of how one state came from another."""

    old: str
    new: str
    explanation: Result

    def __str__(self) -> str:
        return f"{as_text(f'From {self.old} to {self.new}:')} {self.explanation}"

    def to_json(self) -> dict[str, Any]:
        return {"between": [self.old, self.new], **self.explanation.to_json()}


class Comparison(NamedTuple):
    """The verdict on several peers: whether, where and how their games part ways."""

    first_divergence: int | None
    last_agreed: int | None
    groups: list[list[str]]
    ticks_compared: int
    ticks_unknown: int
    absent: Sequence[str] = ()
    diffs: Sequence[PairDiff] = ()
    growth: Sequence[Growth] = ()
    agrees_again: int | None = None
    explanations: Sequence[Explained] = ()

    @property
    def diverged(self) -> bool:
        return self.first_divergence is not None

    @property
    def is_tie(self) -> bool:
        return self.diverged and len(self.groups[0]) == len(self.groups[1])

    @property
    def odd_ones(self) -> list[str]:
        return [] if self.is_tie else [name for group in self.groups[1:] for name in group]

    def verdict(self) -> Iterator[str]:
        unknown = f"{counted(self.ticks_unknown, 'tick')} that not every peer has"
        if not self.diverged:
            ticks = counted(self.ticks_compared, "tick")
            yield f"In sync up to tick {self.last_agreed}: {listed(self.groups[0])}, on {ticks}."
            yield from [f"Unknown: {unknown}."] if self.ticks_unknown else []
            return
        yield f"First divergence at tick {self.first_divergence}."
        yield (
            "No earlier tick is agreed."
            if self.last_agreed is None
            else f"Last agreed at tick {self.last_agreed}."
        )
        sides = " against ".join(listed(group) for group in self.groups)
        if self.odd_ones:
            ones = "ones" if self.odd_ones[1:] else "one"
            yield f"The odd {ones} out: {listed(self.odd_ones)} ({sides})."
        else:
            yield (
                f"It is a tie: {sides}."
                if sum(map(len, self.groups)) > 2
                else f"The peers: {sides}."
            )
        if self.absent:
            yield f"Unknown at that tick: {listed(self.absent)}."
        if self.ticks_unknown:
            yield f"Unknown before it: {unknown}."
        if not self.diffs:
            yield "There is no diff, as the states of that tick are not at hand."

    def aftermath(self) -> Iterator[str]:
        known = [f"{tick}: {changes:,}" for tick, changes in self.growth if changes is not None]
        if known[1:]:
            yield f"Changes by tick: {', '.join(known)}."
        if self.agrees_again is not None:
            yield f"The peers agree again at tick {self.agrees_again}."

    def __str__(self) -> str:
        diffs = (f"{old} -> {new}\n{diff}" for old, new, diff in self.diffs)
        explained = map(str, self.explanations)
        return "\n".join([as_text(*self.verdict()), *explained, *diffs, *self.aftermath()])

    def to_json(self) -> dict[str, Any]:
        first = (self.diffs[0].diff if self.diffs else Diff()).to_json()
        return {
            "diverged": self.diverged,
            "first_divergence": self.first_divergence,
            "last_agreed": self.last_agreed,
            "groups": self.groups,
            "odd_ones": self.odd_ones,
            "tie": self.is_tie,
            "absent": list(self.absent),
            "ticks_compared": self.ticks_compared,
            "ticks_unknown": self.ticks_unknown,
            "between": list(self.diffs[0][:2]) if self.diffs else None,
            "changes": first["changes"],
            "hints": first["hints"],
            "other_diffs": [{"between": [a, b], **each.to_json()} for a, b, each in self.diffs[1:]],
            "growth": [each._asdict() for each in self.growth],
            "agrees_again": self.agrees_again,
            "explanations": plain(self.explanations),
        }


def _require_one_algorithm(sources: Sequence[Source]) -> None:
    lengths = [set(map(len, source.checksums.values())) for source in sources]
    if any(_SHA256_DIGITS in each for each in lengths):
        for source, each in zip(sources, lengths, strict=True):
            if each - {_SHA256_DIGITS}:
                tick = next(
                    tick for tick, value in source.checksums.items() if len(value) != _SHA256_DIGITS
                )
                raise CivError(
                    f"{source.name}: the checksum at tick {tick} is no SHA-256, as the others are",
                    "bad-source",
                )


def compare(
    sources: Sequence[Source], ignored: IgnoredPaths = (), at: int | None = None
) -> Comparison:
    """Find the first tick at which sources differ, or tell of `at`, which is known to.

    Every tick is looked at, as states can part and agree again.
    """
    _require_one_algorithm(sources)
    agreed: list[int] = []
    unknown: list[int] = []
    divergent: list[int] = []
    for tick in sorted(set().union(*(source.checksums for source in sources))):
        values = [source.checksums[tick] for source in sources if tick in source.checksums]
        if values.count(values[0]) != len(values):
            divergent.append(tick)
        else:
            (agreed if len(values) == len(sources) else unknown).append(tick)
    if not divergent:
        if not agreed:
            spans = (f"{s.name} has {_span(s)}" for s in sources)
            raise CivError(f"the sources have no tick in common: {listed(spans)}", "bad-source")
        return Comparison(
            None, agreed[-1], [[each.name for each in sources]], len(agreed), len(unknown)
        )

    first = divergent[0] if at is None else at
    by_checksum: dict[str, list[Source]] = {}
    for source in sources:
        if first in source.checksums:
            by_checksum.setdefault(source.checksums[first], []).append(source)
    groups = sorted(by_checksum.values(), key=len, reverse=True)
    diffs = [
        pair for group in groups[1:] if (pair := _diff_groups(groups[0], group, first, ignored))
    ]
    return Comparison(
        first,
        max((tick for tick in agreed if tick < first), default=None),
        [[source.name for source in group] for group in groups],
        len(agreed) + len(divergent),
        sum(tick < first for tick in unknown),
        [source.name for source in sources if first not in source.checksums],
        diffs,
        list(_growth(sources, diffs[0], first, ignored)) if diffs else [],
        next((tick for tick in agreed if tick > first), None),
    )


def _span(source: Source) -> str:
    ticks = source.checksums
    return f"ticks {min(ticks)} to {max(ticks)}" if ticks else "none"


def _diff_groups(
    old: list[Source], new: list[Source], tick: int, ignored: IgnoredPaths
) -> PairDiff | None:
    """Any peer of a group will do that has the state."""
    a, b = (
        next(((each.name, state) for each in group if (state := each.state(tick))), None)
        for group in (old, new)
    )
    return PairDiff(a[0], b[0], a[1].diff(b[1], ignored)) if a and b else None


def _growth(
    sources: Sequence[Source], first: PairDiff, start: int, ignored: IgnoredPaths
) -> Iterator[Growth]:
    """The next few ticks, then ever wider steps to the last."""
    a, b = (next(each for each in sources if each.name == name) for name in first[:2])
    later = sorted(tick for tick in a.checksums.keys() & b.checksums.keys() if tick > start)
    indexes = {*range(4), *(2**power for power in range(2, _GROWTH_SAMPLES - 1)), len(later) - 1}
    yield Growth(start, len(list(first.diff.leaves())))
    for tick in (later[index] for index in sorted(indexes) if 0 <= index < len(later)):
        if a.checksums[tick] == b.checksums[tick]:
            yield Growth(tick, 0)
        else:
            pair = _diff_groups([a], [b], tick, ignored)
            yield Growth(tick, len(list(pair.diff.leaves())) if pair else None)
