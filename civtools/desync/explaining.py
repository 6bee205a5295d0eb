"""Asking a game's own rules how the peers' states came to differ."""

from collections.abc import Callable, Sequence

from civtools.common.results import Result
from civtools.desync.comparison import Comparison, Explained
from civtools.desync.divergence import source_named
from civtools.desync.formats.state import NativeState, State
from civtools.desync.sources import Source

# Tells how a second state came from a first, or gives None.
Explainer = Callable[[State, State], Result | None]


def with_explanations(
    found: Comparison, sources: Sequence[Source], explain: Explainer
) -> Comparison:
    """Explain one peer's state from the other's, or else each from the last agreed tick."""
    if not found.diffs:
        return found
    one = found.diffs[0].old
    other = found.diffs[0].new
    agreed = f"tick {found.last_agreed}"
    states: dict[str, State] = {}
    for name in (one, other):
        source = source_named(sources, name)
        state = _native_state(source, found.first_divergence)
        if state is None:
            return found
        states[name] = state
        if state := _native_state(source, found.last_agreed):
            states[agreed] = state

    def explain_pairs(*pairs: tuple[str, str]) -> list[Explained]:
        explained = []
        for old, new in pairs:
            if old not in states or new not in states:
                continue
            explanation = explain(states[old], states[new])
            if explanation is not None:
                explained.append(Explained(old, new, explanation))
        return explained

    explanations = explain_pairs((one, other), (other, one))
    if not explanations:
        explanations = explain_pairs((agreed, one), (agreed, other))
    return found._replace(explanations=explanations)


def _native_state(source: Source, tick: int | None) -> NativeState | None:
    if tick is None:
        return None
    state = source.state(tick)
    return state if isinstance(state, NativeState) else None
