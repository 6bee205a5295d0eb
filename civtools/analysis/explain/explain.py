"""What happened between two saves, and whether the game's rules give the second."""

from collections.abc import Iterator
from typing import get_args

from civtools.analysis.audit.audit import impossible_between
from civtools.analysis.diff.fields import differing_fields
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.attempts import ReplayAttempt, best_attempt
from civtools.analysis.explain.departure import find_departure
from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.explain.verdicts import (
    Certainty,
    Claim,
    Verdict,
    judge_by_replay,
    judge_by_traces,
)
from civtools.analysis.history.news import IntervalTeller
from civtools.analysis.interval.interval import interval_between
from civtools.analysis.replay.replay import Capture, Replay
from civtools.common.errors import CivError
from civtools.desync.diff.changes import SUMMARISED, Change
from civtools.rules.simulation import Ruleset, require_ruleset
from civtools.save import Save, SaveLike, opened


def explain_step(old: Save, new: Save, rules: Ruleset = "game") -> Explanation:
    """Find the cities that fell between two saves, and hold their replay against the second."""
    require_ruleset(rules)
    _require_sequel(old, new)
    interval = interval_between(old, new)
    attempt = best_attempt(old, new, interval.falls, rules)
    played = Replay([result for _, result in attempt.captures if isinstance(result, Capture)])
    is_same_turn = old.game.turn == new.game.turn
    is_all_played = len(played.captures) == len(attempt.captures)
    teller = IntervalTeller(old, new, interval)
    captured = [fall for fall, _ in attempt.captures]
    uncaptured = [fall for fall in interval.falls if fall not in captured]
    told = Explanation(
        before=old,
        after=new,
        exact=is_same_turn and is_all_played and attempt.expected == new,
        captures=list(_verdicts(attempt, teller)),
        replay=played,
        departs=None,
        fits_writeup=False,
        accounted=[],
        ordinary=[],
        destroyed=[judge_by_traces(fall, teller, None) for fall in uncaptured],
        impossible=[],
    )
    if told.exact:
        return told
    told = told._replace(impossible=impossible_between(old, new))
    if not (is_same_turn and told.captures):
        return _sort_changes(told)
    may_fit = rules == "game" and any(capture.split for capture in played.captures)
    fits = may_fit and best_attempt(old, new, interval.falls, "writeup").expected == new
    return told._replace(departs=find_departure(old, new, attempt), fits_writeup=fits)


def _verdicts(attempt: ReplayAttempt, teller: IntervalTeller) -> Iterator[Verdict]:
    is_same_turn = teller.old.game.turn == teller.save.game.turn
    for fall, result in attempt.captures:
        if is_same_turn and isinstance(result, Capture):
            yield judge_by_replay(fall, result)
            continue
        verdict = judge_by_traces(fall, teller, attempt.obstacles.get(fall.entry))
        if isinstance(result, str):
            verdict.claims.append(Claim("certain", f"It cannot be replayed: {result}."))
        yield verdict


def _require_sequel(old: Save, new: Save) -> None:
    old.require_map()
    new.require_map()
    if (old.game.map_seed, old.edition.layout.size) != (new.game.map_seed, new.edition.layout.size):
        cause = "it is a save of another game: its map's seed or its edition differs"
    elif old.game.turn > new.game.turn:
        cause = (
            f"it is from turn {new.game.turn}, before {old.game.turn}: name the earlier save first"
        )
    else:
        return
    raise CivError(cause, "bad-argument", file=new.path)


def _sort_changes(told: Explanation) -> Explanation:
    """Sort the changes into those that a capture's replay makes too, and the rest."""
    written = {
        (change.address, change.kind): change.new
        for capture in told.replay.captures
        for change in differing_fields(capture.before, capture.after)
        if change.address[0] not in ("game", "history")
    }
    claims, unexamined = [], []
    for change in diff_saves(told.before, told.after).changes:
        key = tuple(change.address), change.kind
        if key not in written:
            unexamined.append(change)
        elif change.section not in SUMMARISED:
            claims.append(Claim(_certainty_of(change, written[key], told), change.text))
    claims.sort(key=lambda claim: get_args(Certainty).index(claim.certainty))
    return told._replace(accounted=list(dict.fromkeys(claims)), ordinary=unexamined)


def _certainty_of(change: Change, replayed: object, told: Explanation) -> Certainty:
    """Tell how sure it is that a capture made a change. Play has gone on since."""
    if replayed != change.new or change.section == "Units":
        return "possible"
    for capture in told.captures:
        is_logged = capture.turn is not None
        if is_logged and tuple(change.address) == ("cities", capture.city, "owner"):
            return "certain"
    return "likely"


def explain(before: SaveLike, after: SaveLike, *, rules: Ruleset = "game") -> Explanation:
    """Find the cities that fell between two saves, replay them, and hold the result to the second.

    The dice are read off the second save.
    """
    with opened(before) as old, opened(after) as new:
        return explain_step(old, new, rules)
