"""The chart of each civ's power, which the game samples every few turns."""

from collections.abc import Iterator

from civtools.analysis.history.tribes import names_by_entry
from civtools.analysis.history.wars import past_wars
from civtools.maps.page.charts import Chart, Series
from civtools.model import tables
from civtools.model.calendar import year_of, year_text
from civtools.model.save import Civ
from civtools.rules.log import endings_by_slot
from civtools.save import Save


def power_chart(save: Save) -> Chart | None:
    """Return a chart of each civ's power over time, or None if there are too few samples."""
    last_turn = min(max(save.game.turn, 1), tables.TURNS_PER_GRAPH_ROW * len(save.game.power_graph))
    samples = _samples(save, last_turn)
    if len(samples) < 2 or not any(any(nations) for _barbarians, *nations in samples.values()):
        return None
    # A save's year can differ from the standard year for its turn.
    last_year = save.game.year if last_turn == save.game.turn else year_of(last_turn)
    dates = {0: year_text(year_of(0)), last_turn: year_text(last_year)}
    return Chart("Power of each civ", list(_series(save, samples)), dates)


def _samples(save: Save, last_turn: int) -> dict[int, list[int]]:
    """Return each slot's power for every turn on which the game took a sample."""
    turns = range(0, last_turn + 1, tables.TURNS_PER_GRAPH_ROW)
    rows = zip(turns, save.game.power_graph, strict=False)
    return {turn: list(row) for turn, row in rows if any(row)}


def _rebel_start_turns(save: Save) -> dict[int, int]:
    """Return the turn on which rebels took each slot."""
    log = save.history
    starts = {}
    for war in past_wars(save):
        # An undated war is listed before the latest capture that could have caused it.
        if war.entry < len(log):
            starts[war.rebels] = log[war.entry].turn
        else:
            starts[war.rebels] = save.game.turn
    return starts


def _tenures(civ: Civ, rebel_starts: dict[int, int]) -> Iterator[tuple[str, range]]:
    """Yield the name of each civ that has held a slot, and the turns during which it did."""
    log = civ.save.history
    holders = names_by_entry(civ, log)
    start = 0
    for ending in endings_by_slot(civ.save)[civ.slot]:
        yield holders[log.index(ending)].name, range(start, ending.turn)
        start = ending.turn + 1
    if civ.active:
        start = max(start, rebel_starts.get(civ.slot, 0))
        yield civ.title, range(start, civ.save.game.turn + 1)


def _series(save: Save, samples: dict[int, list[int]]) -> Iterator[Series]:
    rebel_starts = _rebel_start_turns(save)
    for civ in save.civs.nations:
        for name, turns in _tenures(civ, rebel_starts):
            points = [(turn, powers[civ.slot]) for turn, powers in samples.items() if turn in turns]
            if len(points) >= 2:
                yield Series(name, civ.slot, points)
