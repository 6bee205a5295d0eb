"""The search for the replay of some captures that best matches a later save."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice, permutations
from operator import ne
from typing import Any, NamedTuple

from civtools.analysis.explain.guided_simulation import GuidedSimulation
from civtools.analysis.explain.watched_save import WatchedSave
from civtools.analysis.history.wars import CityLoss
from civtools.analysis.replay.replay import Capture
from civtools.rules.simulation import Ruleset
from civtools.save import Save

_MAX_ATTEMPTS = 80

# For each question in a replay: the answer to use instead of the likeliest.
Choices = Mapping[Hashable, Any]


class ReplayAttempt(NamedTuple):
    """One replay of all the captures.

    captures: each loss in the order tried, with its replay or the reason why it has none.
    answers: the possible answers to each question, starting with the one that was used.
    obstacles: for the log entry of each capture in a later turn, why the first save's counters
        would not have caused a civil war.
    """

    expected: WatchedSave
    captures: list[tuple[CityLoss, Capture | str]]
    answers: dict[Hashable, Sequence[Any]]
    obstacles: dict[int | None, list[str]]

    def misses(self, after: Save) -> int:
        """Return the number of bytes and pixels in which the result differs from a save."""
        in_sve = sum(map(ne, bytes(self.expected.sve), after.sve))
        in_map = sum(map(ne, bytes(self.expected.pixels), after.pixels))
        return in_sve + in_map

    def other_choices(self) -> Iterator[Choices]:
        """Yield each way to answer one of the questions differently."""
        for question, answers in self.answers.items():
            for answer in answers[1:]:
                yield {question: answer}


def best_attempt(
    before: Save, after: Save, losses: list[CityLoss], rules: Ruleset
) -> ReplayAttempt:
    """Return the replay that best matches `after`, trying each roll that its traces allow."""
    chosen: dict[Hashable, Any] = {}
    best = _attempt(before, after, losses, rules, chosen)
    if before.game.turn != after.game.turn:
        return best
    fewest_misses = best.misses(after)
    attempts_left = _MAX_ATTEMPTS
    has_improved = True
    while fewest_misses and has_improved:
        has_improved = False
        for choice in islice(best.other_choices(), attempts_left):
            attempts_left -= 1
            other = _attempt(before, after, losses, rules, {**chosen, **choice})
            misses = other.misses(after)
            if misses < fewest_misses:
                best, fewest_misses, has_improved = other, misses, True
                chosen.update(choice)
                break
    return best


def _attempt(
    before: Save, after: Save, losses: list[CityLoss], rules: Ruleset, chosen: Choices
) -> ReplayAttempt:
    simulation = GuidedSimulation(WatchedSave(before), after, rules, chosen)
    logged = [loss for loss in losses if loss.turn is not None]
    unlogged = [loss for loss in losses if loss.turn is None]
    captures = []
    for loss in (*logged, *simulation.ask("order", permutations(unlogged))):
        if simulation.is_capture(loss):
            captures.append((loss, simulation.take(loss)))
    return ReplayAttempt(simulation.watched, captures, simulation.answers, simulation.obstacles)
