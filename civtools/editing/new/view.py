"""A new game as a document."""

from civtools.common.wording import join_and, pluralize
from civtools.editing.new.started import Start, Started, Surroundings
from civtools.model.calendar import year_text
from civtools.output.document import Document, Headline, Notice, Paragraph, Span, Table, Text
from civtools.output.result import view


@view
def _started(started: Started) -> Document:
    save = started.after
    civs, year = pluralize(len(started.starts), "civ"), year_text(save.game.year)
    yield Headline(f"New game with {civs}, starting in {year}. You play the {save.human.title}.")
    yield from start_tables(started)
    yield from (Notice(remark, "") for remark in started.remarks)


def start_tables(started: Started) -> Document:
    """Yield the starts, so that they can be compared, and the bonuses for poor ones."""
    columns = ("Civ", "At", "Land", "Food", "Shields", "Trade", "Nearest rival")
    yield Table(columns, list(map(_row, started.starts, started.surroundings)))
    legend = "Land: tiles reachable on foot. Yields: a city's 21 tiles, without improvements."
    yield Paragraph(legend, "muted")
    bonuses: list[list[Text]] = [
        [_civ(start), join_and(bonus)] for start in started.starts if (bonus := _bonus(start))
    ]
    if bonuses:
        yield Table(("Civ", "Bonus for a poor start"), bonuses)


def _row(start: Start, around: Surroundings) -> list[Text]:
    rival = "none"
    if around.nearest_rival:
        way = "by land" if around.rival_by_land else "overseas"
        rival = f"{around.nearest_rival}, {around.rival_distance} tiles {way}"
    place = Span(f"{start.x},{start.y}", places=[(start.x, start.y)])
    return [_civ(start), place, around.land, around.food, around.shields, around.trade, rival]


def _civ(start: Start) -> Span:
    return Span(start.tribe, civ=start.slot)


def _bonus(start: Start) -> list[str]:
    return ["extra Settlers", *start.advances] if start.settlers > 1 else start.advances
