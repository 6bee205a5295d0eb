"""The `explain` function: find the captures between two saves, and replay them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from civtools.analysis.audit.audit import AuditedSave
from civtools.analysis.diff.fields import differing_fields
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.attempts import ReplayAttempt, best_attempt
from civtools.analysis.explain.claims import (
    Certainty,
    Claim,
    ExplainedLoss,
    explain_by_replay,
    explain_by_traces,
)
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.explain.mismatch import find_mismatch
from civtools.analysis.history.news import PairNarrator
from civtools.analysis.identity import Identity
from civtools.analysis.replay.replay import Capture, Replay
from civtools.changes.diff import SUMMARIZED_SECTIONS, Change
from civtools.common.errors import CivError
from civtools.rules.simulation import Ruleset, require_ruleset
from civtools.save import Save, SaveLike, opened


def explain(before: SaveLike, after: SaveLike, *, rules: Ruleset = "game") -> Explanation:
    """Find the captures between two saves, replay them, and compare the outcome with the second.

    The outcome of each random roll is read from the second save.
    """
    with opened(before) as old, opened(after) as new:
        return explain_saves(old, new, rules)


def explain_saves(old: Save, new: Save, rules: Ruleset = "game") -> Explanation:
    """Explain two saves that are already open."""
    require_ruleset(rules)
    _require_same_game(old, new)
    narrator = PairNarrator(Identity(old, new))
    losses = narrator.found.losses
    attempt = best_attempt(old, new, losses, rules)
    played = Replay([outcome for _, outcome in attempt.captures if isinstance(outcome, Capture)])
    is_same_turn = old.game.turn == new.game.turn
    is_all_played = len(played.captures) == len(attempt.captures)
    captured = [loss for loss, _ in attempt.captures]
    uncaptured = [loss for loss in losses if loss not in captured]
    result = Explanation(
        before=old,
        after=new,
        exact=is_same_turn and is_all_played and attempt.expected == new,
        captures=list(_verdicts(attempt, narrator)),
        replay=played,
        departs=None,
        fits_writeup=False,
        accounted=[],
        ordinary=[],
        destroyed=[explain_by_traces(loss, narrator, None) for loss in uncaptured],
        impossible=[],
    )
    if result.exact:
        return result
    result = replace(result, impossible=AuditedSave(new).impossible_since(AuditedSave(old)))
    if not (is_same_turn and result.captures):
        return _sort_changes(result)
    may_fit = rules == "game" and any(capture.split for capture in played.captures)
    fits = may_fit and best_attempt(old, new, losses, "writeup").expected == new
    return replace(result, departs=find_mismatch(old, new, attempt), fits_writeup=fits)


def _verdicts(attempt: ReplayAttempt, narrator: PairNarrator) -> Iterator[ExplainedLoss]:
    is_same_turn = narrator.old.game.turn == narrator.save.game.turn
    for loss, outcome in attempt.captures:
        if is_same_turn and isinstance(outcome, Capture):
            yield explain_by_replay(loss, outcome)
            continue
        verdict = explain_by_traces(loss, narrator, attempt.obstacles.get(loss.entry))
        if isinstance(outcome, str):
            verdict.claims.append(Claim("certain", f"It cannot be replayed: {outcome}."))
        yield verdict


def _require_same_game(old: Save, new: Save) -> None:
    old.require_map()
    new.require_map()
    if (old.game.map_seed, old.edition.layout.size) != (new.game.map_seed, new.edition.layout.size):
        cause = (
            "this save is from another game: its map seed or edition differs from the first save's"
        )
    elif old.game.turn > new.game.turn:
        cause = (
            f"this save is from turn {new.game.turn}, but the first is from turn {old.game.turn}. "
            "Give the earlier save first"
        )
    else:
        return
    raise CivError(cause, "bad-argument", file=new.path)


def _sort_changes(result: Explanation) -> Explanation:
    """Separate the changes that a replayed capture also makes from the rest."""
    written = {
        (change.address, change.kind): change.new
        for capture in result.replay.captures
        for change in differing_fields(capture.before, capture.after)
        if change.address[0] not in ("game", "history")
    }
    claims, unexamined = [], []
    for change in diff_saves(result.before, result.after).changes:
        key = tuple(change.address), change.kind
        if key not in written:
            unexamined.append(change)
        elif change.section not in SUMMARIZED_SECTIONS:
            claims.append(Claim(_certainty_of(change, written[key], result), change.text))
    claims.sort(key=lambda claim: get_args(Certainty).index(claim.certainty))
    return replace(result, accounted=list(dict.fromkeys(claims)), ordinary=unexamined)


def _certainty_of(change: Change, replayed: object, result: Explanation) -> Certainty:
    """Return how certain it is that a capture made a change, given that play has continued."""
    if replayed != change.new or change.section == "Units":
        return "possible"
    for capture in result.captures:
        is_logged = capture.turn is not None
        if is_logged and tuple(change.address) == ("cities", capture.city, "owner"):
            return "certain"
    return "likely"
