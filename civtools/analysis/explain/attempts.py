"""Replaying the falls between two saves in several ways, to find the one that fits best."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice, permutations
from operator import ne
from typing import Any, NamedTuple

from civtools.analysis.explain.known_dice import PlayWithKnownDice
from civtools.analysis.explain.watched_save import WatchedSave
from civtools.analysis.interval.interval import Fall
from civtools.analysis.replay.replay import Capture
from civtools.rules.simulation import Ruleset
from civtools.save import Save

_MOST_ATTEMPTS = 80

# For each question that a replay had, the answer that was chosen in place of the likeliest.
Choices = Mapping[Hashable, Any]


class ReplayAttempt(NamedTuple):
    """One replay of all the falls.

    `captures` has them in the order tried, each with its replay, or with why there is none.
    `readings` has the answers to each question, the one that was given first. With turns between,
    `obstacles` has by a fall's entry what kept the first save's counts from a civil war.
    """

    expected: WatchedSave
    captures: list[tuple[Fall, Capture | str]]
    readings: dict[Hashable, Sequence[Any]]
    obstacles: dict[int | None, list[str]]

    def misses(self, after: Save) -> int:
        """Count the bytes and pixels in which its result differs from a save."""
        in_sve = sum(map(ne, bytes(self.expected.sve), after.sve))
        in_map = sum(map(ne, bytes(self.expected.pixels), after.pixels))
        return in_sve + in_map

    def other_choices(self) -> Iterator[Choices]:
        """Go through the ways to answer one of its questions differently."""
        for question, answers in self.readings.items():
            for answer in answers[1:]:
                yield {question: answer}


def best_attempt(before: Save, after: Save, falls: list[Fall], account: Ruleset) -> ReplayAttempt:
    """Replay the falls. Where the traces allow several readings, keep those that fit best."""
    chosen: dict[Hashable, Any] = {}
    best = _attempt(before, after, falls, account, chosen)
    if before.game.turn != after.game.turn:
        return best
    fewest_misses = best.misses(after)
    attempts_left = _MOST_ATTEMPTS
    has_improved = True
    while fewest_misses and has_improved:
        has_improved = False
        for choice in islice(best.other_choices(), attempts_left):
            attempts_left -= 1
            other = _attempt(before, after, falls, account, {**chosen, **choice})
            misses = other.misses(after)
            if misses < fewest_misses:
                best, fewest_misses, has_improved = other, misses, True
                chosen.update(choice)
                break
    return best


def _attempt(
    before: Save, after: Save, falls: list[Fall], account: Ruleset, chosen: Choices
) -> ReplayAttempt:
    play = PlayWithKnownDice(WatchedSave(before), after, account, chosen)
    logged = [fall for fall in falls if fall.turn is not None]
    unlogged = [fall for fall in falls if fall.turn is None]
    captures = []
    for fall in (*logged, *play.read("order", permutations(unlogged))):
        if play.is_capture(fall):
            captures.append((fall, play.take(fall)))
    return ReplayAttempt(play.watched, captures, play.readings, play.obstacles)
