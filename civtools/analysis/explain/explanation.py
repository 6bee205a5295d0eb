"""The result of `explain`, and its words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from civtools.analysis.audit.rule import AuditFinding
from civtools.analysis.explain.departure import Departure
from civtools.analysis.explain.verdicts import (
    Claim,
    Verdict,
)
from civtools.analysis.replay.replay import Replay
from civtools.common.results import as_text, to_jsonable
from civtools.common.wording import join_some, pluralize
from civtools.desync.diff.changes import Change
from civtools.save import Save

_CLAIMS_SHOWN = 12
_PATHS_SHOWN = 5


class Explanation(NamedTuple):
    """What two saves tell.

    `destroyed` are the cities that are gone with no sign of a captor. With turns between, the
    changes that a capture also makes are `accounted`. The rest, in `ordinary`, were not examined.
    `impossible` is what the audit finds that play cannot have done between the two.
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
    impossible: list[AuditFinding]

    @property
    def turns_between(self) -> int:
        return self.after.game.turn - self.before.game.turn

    @property
    def headline(self) -> str:
        """What fell, and whether the rules give the second save."""
        fell = self._what_fell()
        if self.turns_between:
            turns = pluralize(self.turns_between, "turn")
            return f"{fell}. The saves are {turns} apart, so no replay can give the second."
        if self.captures and self.exact:
            return f"{fell}. The rules give the second save to the byte."
        if self.captures:
            return f"{fell}. The rules do not give the second save."
        if self.exact:
            return f"{fell}, and the saves are the same."
        return f"{fell}, and the saves differ in other ways."

    def _what_fell(self) -> str:
        parts = []
        if self.captures:
            parts.append(f"{pluralize(len(self.captures), 'city')} fell")
        if self.destroyed:
            parts.append(f"{pluralize(len(self.destroyed), 'city')} ended with no sign of a captor")
        return ", and ".join(parts) or "No city fell"

    def lines_on(self, fall: Verdict) -> list[str]:
        """Tell one fall. With turns between, each claim says how sure it is."""
        if self.turns_between:
            return [str(claim) for claim in fall.claims]
        return [claim.text for claim in fall.claims]

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Go through what there is to say, as titles with their lines."""
        if self.impossible:
            messages = [finding.message for finding in self.impossible]
            yield "What play cannot have done", _cut(messages, _CLAIMS_SHOWN)
        if self.captures:
            yield "What fell", [line for each in self.captures for line in self.lines_on(each)]
        if self.destroyed:
            yield "Destroyed", [line for each in self.destroyed for line in self.lines_on(each)]
        if self.departs:
            yield "Where it departs", list(self._departure_lines(self.departs))
        if self.accounted:
            claims = [str(claim) for claim in self.accounted]
            yield "What the captures account for", _cut(claims, _CLAIMS_SHOWN)
        if self.ordinary:
            counts = Counter(change.section for change in self.ordinary)
            tally = ", ".join(f"{section} {count:,}" for section, count in counts.items())
            line = f"No capture explains these, and nothing else was tried: {tally}."
            yield "Not examined", [line]

    def _departure_lines(self, departure: Departure) -> Iterator[str]:
        yield f"{departure.text}."
        others = departure.other_paths
        if others:
            yield f"{len(others):,} more differ: {join_some(others, _PATHS_SHOWN)}."
        if self.fits_writeup:
            yield "The write-up's rules would give it exactly."

    def to_json(self) -> dict[str, Any]:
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

    def __str__(self) -> str:
        lines = [self.headline]
        for title, section in self.sections():
            lines += ["", title, *(f"  {line}" for line in section)]
        return as_text(*lines)


def _cut(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[:most], f"{len(lines) - most:,} more"]
