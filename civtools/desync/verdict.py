"""The one place that says "in sync". Every command and call that compares peers asks here."""

from collections.abc import Sequence

from civtools.common.errors import CivError
from civtools.common.wording import counted, some_of
from civtools.desync.comparison import Comparison, Coverage
from civtools.desync.evidence import Evidence
from civtools.desync.skipped import Skipped


def judge(evidence: Evidence, strict: bool = False) -> Comparison:
    """Say whether the peers differ. Where none do, but that is not proven, raise a `CivError`.

    With `strict`, a tick that only some peers have is such a doubt too.
    """
    if not evidence.divergent:
        if doubts := _doubts(evidence, strict):
            raise _no_verdict(doubts, len(evidence.agreed))
        if not evidence.agreed:
            raise CivError(_nothing_in_common(evidence), "bad-source")
    return _summary(evidence)


def judge_test(evidence: Evidence, failures: Sequence[str]) -> Comparison:
    """Judge the runs of a test, in which each doubt is one more of the `failures`."""
    doubts = [f"{doubt}." for doubt in _doubts(evidence, strict=True)]
    if not (failures or doubts):
        return judge(evidence, strict=True)
    return _summary(evidence)._replace(failures=[*failures, *doubts])


def _doubts(evidence: Evidence, strict: bool) -> list[Skipped]:
    doubts = [each for each in evidence.skipped if each.is_evidence]
    if strict:
        for peer, ticks in evidence.missing.items():
            if ticks:
                doubts.append(Skipped(peer, f"it did not write tick {some_of(ticks)}"))
    return doubts


def _no_verdict(doubts: list[Skipped], ticks_agreed: int) -> CivError:
    first, *others = doubts
    reason = first.reason
    if others:
        reason += f" (there are also doubts about {some_of([each.file for each in others], 3)})"
    rest = f"nothing differs in the {counted(ticks_agreed, 'tick')} compared"
    return CivError(f"{reason}; {rest}, but that is no verdict", "incomplete", file=first.file)


def _nothing_in_common(evidence: Evidence) -> str:
    spans = []
    for peer, missing in evidence.missing.items():
        own = sorted(set(evidence.unknown) - set(missing))
        spans.append(f"{peer} has ticks {own[0]} to {own[-1]}" if own else f"{peer} has none")
    return f"the sources have no tick in common: {some_of(spans)}"


def _summary(evidence: Evidence) -> Comparison:
    compared = len(evidence.agreed) + len(evidence.divergent)
    missing = {peer: ticks for peer, ticks in evidence.missing.items() if ticks}
    return Comparison(
        first_divergence=min(evidence.divergent, default=None),
        last_agreed=max(evidence.agreed, default=None),
        groups=[evidence.peers],
        ticks_compared=compared,
        ticks_unknown=len(evidence.unknown),
        coverage=Coverage(compared, missing, evidence.ignored),
        discounted=evidence.discounted,
        skipped=evidence.skipped,
    )
