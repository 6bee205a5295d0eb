"""Audit rules for the game settings, the date and the power graph."""

from itertools import pairwise

from civformats.history import Kind
from civtools.analysis.audit.context import AuditContext
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.model import tables
from civtools.model.calendar import turn_at_year, year_of, year_text
from civtools.model.ids import Advance, UnitId
from civtools.model.save import Civ
from civtools.model.stock_units import STOCK_UNITS
from civtools.rules.arithmetic import divide, word
from civtools.rules.counters import rank_parts

RULES = Rules[AuditContext]()
_RULE_FLAGS = 15

_LAST_TURN_IN_GRAPH = 600
_POWER_THAT_SHOWS = 40


@RULES.impossible()
def start_setting(context: AuditContext) -> Violations:
    """Find settings that the game's menus do not offer."""
    game = context.game
    if game.rule_flags != _RULE_FLAGS:
        yield (
            "game.rule_flags",
            f"The rule flags are {game.rule_flags}, but the game always sets {_RULE_FLAGS}.",
        )
    civs = game.opponents + 1
    if not 3 <= civs <= 7:
        yield "game.opponents", f"This game has {civs} civs, but the menu offers 3 to 7."
    if not 1 <= game.human <= civs:
        yield (
            "game.human",
            f"The player's {context.human.title} are in slot {game.human}, "
            f"but a game of {civs} civs offers only slots 1 to {civs}.",
        )


@RULES.impossible()
def unit_table(context: AuditContext) -> Violations:
    """Find unit types that differ from the standard game's."""
    for unit_type in context.save.unit_types:
        stock = STOCK_UNITS[unit_type.slot]._asdict()
        changes = [
            _describe_change(field, int(getattr(unit_type, field)), number)
            for field, number in stock.items()
            if getattr(unit_type, field) != number
        ]
        if changes:
            yield (
                f"unit_types.{unit_type.slot}",
                f"{UnitId(unit_type.slot).title} differs from the standard game: "
                f"{'; '.join(changes)}. Normal play never changes this, but a mod can.",
            )


def _describe_change(field: str, value: int, standard: int) -> str:
    """Return how one number of a unit type differs from the standard game's."""
    verbs = {"requires": "requires", "obsoleted_by": "is made obsolete by"}
    if field not in verbs:
        return f"its {field} is {value} instead of {standard}"
    names = {tables.NONE: "nothing", **tables.ADVANCES}
    new, old = (names.get(each, f"advance {each}") for each in (value, standard))
    return f"it {verbs[field]} {new} instead of {old}"


@RULES.impossible()
def calendar(context: AuditContext) -> Violations:
    """Find a year that does not match the turn. Only a spaceship launch slows the calendar."""
    game = context.game
    usual = year_of(game.turn)
    could_launch = context.was_available(Advance.SPACE_FLIGHT) or context.hit_library_bug
    is_too_early = game.year < usual and not could_launch
    if game.year > usual or is_too_early:
        yield (
            "game.year",
            f"The year is {year_text(game.year)}, but turn {game.turn} is {year_text(usual)}.",
            {game.year > usual: abs(turn_at_year(game.year) - game.turn)},
        )


@RULES.impossible()
def clock_back(context: AuditContext) -> Violations:
    """Find records of turns that have not been played yet."""
    turn = context.game.turn
    entries = context.log.entries
    if ahead := [entry for entry in entries if entry.turn > turn]:
        yield (
            f"history.{ahead[0].number}",
            f"It is turn {turn}, but the event log has an entry from turn {ahead[-1].turn}.",
        )
    for earlier, later in pairwise(entries):
        if later.turn < earlier.turn:
            yield (
                f"history.{later.number}",
                f"The event log goes back from turn {earlier.turn} to turn {later.turn}.",
            )
    last_drawn = max(
        (row for row, civs in enumerate(context.game.power_graph) if any(civs)), default=0
    )
    if last_drawn > max(turn // tables.TURNS_PER_GRAPH_ROW, 0):
        yield (
            f"game.power_graph.{last_drawn}",
            f"It is turn {turn}, but the power graph continues "
            f"to turn {tables.TURNS_PER_GRAPH_ROW * last_drawn}.",
        )


@RULES.impossible()
def clock_forward(context: AuditContext) -> Violations:
    """Find a turn number that skips turns which were never played."""
    game = context.game
    if not 21 <= game.turn <= _LAST_TURN_IN_GRAPH or any(game.power_graph[_last_row(game.turn)]):
        return
    if any(_power(civ) >= _POWER_THAT_SHOWS for civ in context.save.civs.nations):
        yield (
            "game.turn",
            f"It is turn {game.turn}, but the power graph is empty for the turn before. "
            "The game updates it every turn.",
        )


@RULES.unusual(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def power_jump(context: AuditContext) -> Violations:
    """Find a jump in the player's power that no conquest explains."""
    game, human = context.game, context.human
    if not 1 <= game.turn <= _LAST_TURN_IN_GRAPH:
        return
    last_row = _last_row(game.turn)
    samples = [game.power_graph[row][human.slot] for row in range(last_row + 1)]
    samples.append(min(divide(_power(human), 8), 255))
    conquests = [entry.turn for entry in context.log.by_human(Kind.CITY_CAPTURED)]
    for row, (old, new) in enumerate(pairwise(samples)):
        most = 8 + old // 8 if row == last_row else 24 + old // 4
        start = tables.TURNS_PER_GRAPH_ROW * row
        if new - old > most and not any(start - 4 <= turn <= start + 7 for turn in conquests):
            yield (
                f"game.power_graph.{row}.{human.slot}",
                f"Around {context.date(start + 3)}, the {human.possessive} power jumps from {old} "
                f"to {new} with no city captured. The usual limit is a rise of {most}.",
            )


def _last_row(turn: int) -> int:
    return (turn - 1) // tables.TURNS_PER_GRAPH_ROW


def _power(civ: Civ) -> int:
    return word(sum(rank_parts(civ)))
