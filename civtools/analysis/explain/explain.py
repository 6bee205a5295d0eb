"""What happened between two saves, and whether the game's rules give the second."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from civtools.analysis.diff.fields import differing_fields
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.explain.attempts import ReplayAttempt, best_attempt
from civtools.analysis.explain.departure import Departure, find_departure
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
from civtools.common.changes import SUMMARISED, Change
from civtools.common.errors import CivError
from civtools.common.results import as_text, plain
from civtools.common.wording import counted, listed
from civtools.model.save import Save
from civtools.rules.play import Account, require_account

_SHOWN = 12


class Explanation(NamedTuple):
    """What two saves tell.

    `destroyed` are the cities that are gone with no sign of a captor. With turns between, the
    changes that a capture also makes are `accounted`. The rest, in `ordinary`, were not examined.
    """

    before: Save
    after: Save
    exact: bool
    captures: list[Verdict]
    replay: Replay
    departs: Departure | None
    fits_writeup: bool
    accounted: list[Claim]
    ordinary: list[Change]
    destroyed: list[Verdict]

    @property
    def turns_between(self) -> int:
        return self.after.game.turn - self.before.game.turn

    @property
    def headline(self) -> str:
        fell = f"{counted(len(self.captures), 'city')} fell" if self.captures else "No city fell"
        if self.destroyed:
            gone = f"{counted(len(self.destroyed), 'city')} ended with no sign of a captor"
            fell = f"{fell}, and {gone}" if self.captures else gone
        if self.turns_between:
            turns = counted(self.turns_between, "turn")
            return f"{fell}. The saves are {turns} apart, so no replay can give the second."
        if not self.captures:
            return (
                f"{fell}, and the saves {'are the same' if self.exact else 'differ in other ways'}."
            )
        gives = "give the second save to the byte" if self.exact else "do not give the second save"
        return f"{fell}. The rules {gives}."

    def lines_on(self, fall: Verdict) -> list[str]:
        return [str(claim) if self.turns_between else claim.text for claim in fall.claims]

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Go through what there is to say, as titles with their lines."""
        if self.captures:
            yield "What fell", [line for each in self.captures for line in self.lines_on(each)]
        if self.destroyed:
            yield "Destroyed", [line for each in self.destroyed for line in self.lines_on(each)]
        if self.departs:
            others = self.departs.other_paths
            more = [f"{len(others):,} more differ: {listed(_cut(others, 5))}."] * bool(others)
            fits = ["The write-up's rules would give it exactly."] * self.fits_writeup
            yield "Where it departs", [f"{self.departs.text}.", *more, *fits]
        if self.accounted:
            yield "What the captures account for", _cut(list(map(str, self.accounted)), _SHOWN)
        if self.ordinary:
            counts = Counter(change.section for change in self.ordinary)
            tally = ", ".join(f"{section} {count:,}" for section, count in counts.items())
            yield (
                "Not examined",
                [f"No capture explains these, and nothing else was tried: {tally}."],
            )

    def to_json(self) -> dict[str, Any]:
        told = {name: plain(getattr(self, name)) for name in _JSON_FIELDS}
        return {**told, "summary": self.headline, "ordinary": [each.path for each in self.ordinary]}

    def __str__(self) -> str:
        lines = (
            line
            for title, some in self.sections()
            for line in ("", title, *(f"  {s}" for s in some))
        )
        return as_text(self.headline, *lines)


_JSON_FIELDS = (
    "exact",
    "turns_between",
    "captures",
    "destroyed",
    "departs",
    "fits_writeup",
    "accounted",
)


def _cut(lines: list[str], most: int) -> list[str]:
    return [*lines[:most], *[f"{len(lines) - most:,} more"] * (len(lines) > most)]


def explain_step(old: Save, new: Save, rules: Account = "game") -> Explanation:
    """Find the cities that fell between two saves, and hold their replay against the second."""
    require_account(rules)
    _require_sequel(old, new)
    interval, is_same_turn = interval_between(old, new), old.game.turn == new.game.turn
    falls = interval.falls
    attempt = best_attempt(old, new, falls, rules)
    played = Replay([each for _, each in attempt.captures if isinstance(each, Capture)])
    is_all_played = len(played.captures) == len(attempt.captures)
    exact = is_same_turn and is_all_played and attempt.expected == new
    teller = IntervalTeller(old, new, interval)
    verdicts = list(_verdicts(attempt, teller))
    captured = [fall for fall, _ in attempt.captures]
    destroyed = [judge_by_traces(fall, teller, None) for fall in falls if fall not in captured]
    told = Explanation(old, new, exact, verdicts, played, None, False, [], [], destroyed)
    if exact:
        return told
    if not (is_same_turn and verdicts):
        return _sort_changes(told)
    may_fit = rules == "game" and any(each.split for each in played.captures)
    fits = may_fit and best_attempt(old, new, falls, "writeup").expected == new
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
    """Play goes on after a capture, so a change can only be more or less likely its doing."""
    wrote = {
        (change.address, change.kind): change.new
        for capture in told.replay.captures
        for change in differing_fields(capture.before, capture.after)
        if change.address[0] not in ("game", "history")
    }
    fallen = {("cities", each.city, "owner") for each in told.captures if each.turn is not None}
    claims, ordinary = [], []
    for change in diff_saves(told.before, told.after).changes:
        address = tuple(change.address)
        if (address, change.kind) not in wrote:
            ordinary.append(change)
        elif change.section not in SUMMARISED:
            is_alike = wrote[address, change.kind] == change.new and change.section != "Units"
            is_logged = is_alike and address in fallen
            sure: Certainty = "certain" if is_logged else "likely" if is_alike else "possible"
            claims.append(Claim(sure, change.text))
    claims.sort(key=lambda claim: get_args(Certainty).index(claim.certainty))
    return told._replace(accounted=list(dict.fromkeys(claims)), ordinary=ordinary)
