"""Lining peers up by tick."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from civtools.common.changes import Diff
from civtools.common.errors import CivError
from civtools.common.results import Result, as_text, plain
from civtools.common.wording import counted, listed, some_of
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.diff.hints import find_hints
from civtools.desync.folders import Skipped, take_turns, told_together
from civtools.desync.formats.state import idle_note
from civtools.desync.journal.journal import is_checksum
from civtools.desync.sources import Source

_GROWTH_SAMPLES = 8
_SHA256_DIGITS = 64
# Two SHA-256 of different states differ in about 128 bits, and never in as few as this.
_FEW_BITS = 32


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
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()
    # Of a test's runs: crashes and missing ticks.
    failures: Sequence[str] = ()

    @property
    def diverged(self) -> bool:
        return self.first_divergence is not None

    @property
    def failed(self) -> bool:
        return self.diverged or bool(self.failures)

    @property
    def is_tie(self) -> bool:
        return self.diverged and len(self.groups[0]) == len(self.groups[1])

    @property
    def odd_ones(self) -> list[str]:
        return [] if self.is_tie else [name for group in self.groups[1:] for name in group]

    def verdict(self) -> Iterator[str]:
        unknown = f"{counted(self.ticks_unknown, 'tick')} that not every peer has"
        yield from self.failures
        if not self.failed:
            ticks = counted(self.ticks_compared, "tick")
            yield f"In sync up to tick {self.last_agreed}: {listed(self.groups[0])}, on {ticks}."
            yield from [f"Unknown: {unknown}."] if self.ticks_unknown else []
        if not self.diverged:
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

    def omissions(self) -> Iterator[str]:
        """Name what was left out. Files that share a reason are told together."""
        yield from self.notes
        yield from told_together(self.skipped)

    def __str__(self) -> str:
        diffs = (f"{old} -> {new}\n{diff}" for old, new, diff in self.diffs)
        explained = map(str, self.explanations)
        rest = map(as_text, (*self.aftermath(), *self.omissions()))
        return "\n".join([as_text(*self.verdict()), *explained, *diffs, *rest])

    def to_json(self, everything: bool = False) -> dict[str, Any]:
        first = (self.diffs[0].diff if self.diffs else Diff()).to_json(everything)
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
            "other_diffs": [
                {"between": [a, b], **each.to_json(everything)} for a, b, each in self.diffs[1:]
            ],
            "growth": [each._asdict() for each in self.growth],
            "agrees_again": self.agrees_again,
            **{
                name: plain(getattr(self, name))
                for name in ("explanations", "skipped", "notes", "failures")
            },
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


def compare(sources: Sequence[Source], ignore: Ignored = (), at: int | None = None) -> Comparison:
    """Find the first tick at which sources differ, or tell of `at`, which is known to.

    Every tick is looked at, as states can part and agree again. Where none differs, but a state
    could not be used, that is an error and no verdict.
    """
    compare_options, peers = (
        CompareOptions.of(ignore),
        [each for each in sources if not each.is_past],
    )
    _require_one_algorithm(sources)
    agreed: list[int] = []
    unknown: list[int] = []
    divergent: list[int] = []
    for tick in sorted(set().union(*(source.checksums for source in sources))):
        values = [source.checksums[tick] for source in sources if tick in source.checksums]
        if values.count(values[0]) != len(values):
            divergent.append(tick)
        else:
            (agreed if all(tick in each.checksums for each in peers) else unknown).append(tick)
    skipped = [each for source in sources for each in source.skipped]
    unread = [each for each in skipped if each.is_evidence]
    lone = (file for tick in unknown for file in _lone_files(peers, tick))
    told = Comparison(
        None, None, [[each.name for each in peers]], len(agreed) + len(divergent), len(unknown)
    )
    told = told._replace(
        skipped=[*skipped, *lone], notes=list(_notes(sources, compare_options, unknown))
    )
    if divergent:
        first = divergent[0] if at is None else at
        return _at_divergence(told, sources, compare_options, first)._replace(
            last_agreed=max((tick for tick in agreed if tick < first), default=None),
            ticks_unknown=sum(tick < first for tick in unknown),
            agrees_again=next((tick for tick in agreed if tick > first), None),
        )
    if unread:
        rest = (
            f"the other {counted(len(agreed), 'tick')} agree"
            if agreed[1:]
            else "nothing else differs"
        )
        more = f" (and {len(unread) - 1:,} more like it)" * bool(unread[1:])
        raise CivError(
            f"{unread[0].reason}{more}; {rest}, but that is no verdict",
            "incomplete",
            file=unread[0].file,
        )
    if not agreed:
        spans = (f"{each.name} has {_span(each)}" for each in sources)
        raise CivError(f"the sources have no tick in common: {listed(spans)}", "bad-source")
    return told._replace(last_agreed=agreed[-1])


def _at_divergence(
    told: Comparison, sources: Sequence[Source], compare_options: CompareOptions, first: int
) -> Comparison:
    by_checksum: dict[str, list[Source]] = {}
    for source in sources:
        if first in source.checksums:
            by_checksum.setdefault(source.checksums[first], []).append(source)
    _require_sound(by_checksum, first)
    groups = sorted(by_checksum.values(), key=len, reverse=True)
    diffs = [
        pair
        for group in groups[1:]
        if (pair := _diff_groups(groups[0], group, first, compare_options))
    ]
    return told._replace(
        first_divergence=first,
        groups=[[source.name for source in group] for group in groups],
        absent=[each.name for each in sources if first not in each.checksums and not each.is_past],
        diffs=diffs,
        growth=list(_growth(sources, diffs[0], first, compare_options)) if diffs else [],
    )


def _require_sound(by_checksum: dict[str, list[Source]], tick: int) -> None:
    """A journal of version 1 has no seals, but a flipped bit leaves a checksum all but the same."""
    sources = (source for group in by_checksum.values() for source in group)
    unsealed = [each.journal for each in sources if each.journal and each.journal.db.version == 1]
    for a, b in combinations(by_checksum if unsealed else (), 2):
        if is_checksum(a) and is_checksum(b) and (int(a, 16) ^ int(b, 16)).bit_count() < _FEW_BITS:
            raise unsealed[0].db.damaged(f"a checksum of tick {tick} is not as it was written")


def _lone_files(peers: Sequence[Source], tick: int) -> Iterator[Skipped]:
    having = [each for each in peers if tick in each.checksums]
    if len(having) == 1 and tick in having[0].files:
        yield Skipped(str(having[0].files[tick]), "no other peer has its tick")


def _notes(
    sources: Sequence[Source], compare_options: CompareOptions, unknown: list[int]
) -> Iterator[str]:
    for source in sources:
        if lacking := [
            tick for tick in unknown if tick not in source.checksums and not source.is_past
        ]:
            yield f"{source.name} has no tick {some_of(lacking)}."
        if not compare_options.tick_field and take_turns(list(source.files.values())):
            yield (
                f"{source.name}'s files were not written in the order of their numbers. "
                "If they take turns, these are no ticks: say which field is."
            )
        if source.is_past:
            yield (
                f"{source.name} is that peer's first state for tick {some_of(source.checksums)}. "
                "It wrote another, and not every peer did. "
                "If its files take turns, say which field is the tick."
            )
    journals = {source.journal for source in sources if source.journal}
    if reloads := sorted({r.tick for each in journals for r in each.rewrites if r.settled}):
        yield (
            f"Every peer went back to tick {some_of(reloads)}, so the first pass does not count. "
            "If their files take turns, these are no ticks: say which field is."
        )
    idle, has_looked = compare_options.each_rule(), False
    states = (source.state(tick) for source in sources for tick in reversed(source.checksums))
    for state in filter(None, states) if idle else ():
        idle, has_looked = {rule: own for rule, own in idle.items() if not state.matches(own)}, True
        if not idle:
            return
    yield from map(idle_note, idle if has_looked else ())


def _span(source: Source) -> str:
    ticks = source.checksums
    return f"ticks {min(ticks)} to {max(ticks)}" if ticks else "none"


def _diff_groups(
    old: list[Source], new: list[Source], tick: int, compare_options: CompareOptions
) -> PairDiff | None:
    """Any peer of a group will do that has the state."""
    a, b = (
        next(((each.name, state) for each in group if (state := each.state(tick))), None)
        for group in (old, new)
    )
    if not (a and b):
        return None
    found = a[1].changes_to(b[1], compare_options)
    return PairDiff(a[0], b[0], found._replace(hints=list(find_hints(found))))


def _growth(
    sources: Sequence[Source], first: PairDiff, start: int, compare_options: CompareOptions
) -> Iterator[Growth]:
    """The next few ticks, then ever wider steps to the last."""
    a, b = (next(each for each in sources if each.name == name) for name in first[:2])
    later = sorted(tick for tick in a.checksums.keys() & b.checksums.keys() if tick > start)
    indexes = {*range(4), *(2**power for power in range(2, _GROWTH_SAMPLES - 1)), len(later) - 1}
    yield Growth(start, first.diff.size)
    for tick in (later[index] for index in sorted(indexes) if 0 <= index < len(later)):
        if a.checksums[tick] == b.checksums[tick]:
            yield Growth(tick, 0)
        else:
            pair = _diff_groups([a], [b], tick, compare_options)
            yield Growth(tick, pair.diff.size if pair else None)
