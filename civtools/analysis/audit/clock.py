"""The rules on the date, and on the power graph that the game draws as time goes by."""

from itertools import pairwise

from civformats.history import Kind
from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import Need, Objections, Rules
from civtools.model import tables
from civtools.model.calendar import turn_at_year, year_of, year_text
from civtools.model.ids import Advance
from civtools.model.save import Civ
from civtools.rules.arithmetic import divide, word
from civtools.rules.counters import rank_parts

RULES = Rules[Evidence]()
_LAST_TURN_IN_GRAPH = 600
_POWER_THAT_SHOWS = 40


@RULES.impossible()
def calendar(evidence: Evidence) -> Objections:
    """Find a year that does not go with the turn. Only a launched spaceship slows the years."""
    game = evidence.game
    usual = year_of(game.turn)
    could_launch = evidence.was_available(Advance.SPACE_FLIGHT) or evidence.hit_library_bug
    is_too_early = game.year < usual and not could_launch
    if game.year > usual or is_too_early:
        yield (
            "game.year",
            f"The year is {year_text(game.year)}, but turn {game.turn} is {year_text(usual)}.",
            {game.year > usual: abs(turn_at_year(game.year) - game.turn)},
        )


@RULES.impossible()
def clock_back(evidence: Evidence) -> Objections:
    """Find records of turns that have not been played yet."""
    turn = evidence.game.turn
    entries = evidence.log.entries
    if ahead := [entry for entry in entries if entry.turn > turn]:
        yield (
            f"history.{ahead[0].number}",
            f"It is turn {turn}, but the game's log has an entry of turn {ahead[-1].turn}.",
        )
    for earlier, later in pairwise(entries):
        if later.turn < earlier.turn:
            yield (
                f"history.{later.number}",
                f"The game's log goes back from turn {earlier.turn} to turn {later.turn}.",
            )
    last_drawn = max(
        (row for row, civs in enumerate(evidence.game.power_graph) if any(civs)), default=0
    )
    if last_drawn > max(turn // tables.TURNS_PER_GRAPH_ROW, 0):
        yield (
            f"game.power_graph.{last_drawn}",
            f"It is turn {turn}, but the power graph goes on "
            f"to turn {tables.TURNS_PER_GRAPH_ROW * last_drawn}.",
        )


@RULES.impossible()
def clock_forward(evidence: Evidence) -> Objections:
    """Find that the turn before this one was never played."""
    game = evidence.game
    if not 21 <= game.turn <= _LAST_TURN_IN_GRAPH or any(game.power_graph[_last_row(game.turn)]):
        return
    if any(_power(civ) >= _POWER_THAT_SHOWS for civ in evidence.save.civs.nations):
        yield (
            "game.turn",
            f"It is turn {game.turn}, but the power graph is empty for the turn before. "
            "The game draws it every turn.",
        )


@RULES.unusual(Need.STEADY, Need.NO_LIBRARY_BUG)
def power_jump(evidence: Evidence) -> Objections:
    """Find a leap in the human's power that no conquest explains."""
    game, human = evidence.game, evidence.human
    if not 1 <= game.turn <= _LAST_TURN_IN_GRAPH:
        return
    last_row = _last_row(game.turn)
    samples = [game.power_graph[row][human.slot] for row in range(last_row + 1)]
    samples.append(min(divide(_power(human), 8), 255))
    conquests = [entry.turn for entry in evidence.log.by_human(Kind.CITY_CAPTURED)]
    for row, (old, new) in enumerate(pairwise(samples)):
        most = 8 + old // 8 if row == last_row else 24 + old // 4
        start = tables.TURNS_PER_GRAPH_ROW * row
        if new - old > most and not any(start - 4 <= turn <= start + 7 for turn in conquests):
            yield (
                f"game.power_graph.{row}.{human.slot}",
                f"Around {evidence.date(start + 3)}, the {human.possessive} power leaps from {old} "
                f"to {new} with no city captured. Play was not seen to add more than {most}.",
            )


def _last_row(turn: int) -> int:
    return (turn - 1) // tables.TURNS_PER_GRAPH_ROW


def _power(civ: Civ) -> int:
    return word(sum(rank_parts(civ)))
