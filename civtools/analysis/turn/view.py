"""The next turn, research and the score as documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from civtools.analysis.turn.news import News
from civtools.analysis.turn.next_turn import NextTurn
from civtools.analysis.turn.problems import StallCause
from civtools.analysis.turn.research import Research
from civtools.analysis.turn.score import Score
from civtools.common.wording import join_and, pluralize
from civtools.model.calendar import year_text
from civtools.model.save import City
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Section,
    Span,
    Table,
    Text,
)
from civtools.output.result import view
from civtools.rules.turn.risks import Risk
from civtools.save import Save

# A risk below this chance is collapsed. That includes all disasters, at 1 in 1,280 or so.
_RARE = 0.01
# A treasury that lasts for more turns than this is not counted as a problem.
_BUDGET_HORIZON = 50
_STALL_CAUSES: dict[StallCause, str] = {
    "already_built": "already built",
    "disorder": "civil disorder",
    "no_shields": "no spare shields",
}


@view
def _next_turn(turn: NextTurn) -> Document:
    yield next_turn_headline(turn)
    yield next_turn_fields(turn)
    yield from problem_sections(turn)
    if events := [news for news in turn.news if not news.is_trouble]:
        yield Section("Other events", [news_list(events, turn.save)])
    yield from risk_sections(turn)
    yield Notice("This assumes that you end the turn now and that no rival interferes.", "muted")


class Problem(NamedTuple):
    """Something that goes wrong next turn or later, in a `city` (given by slot) or in the civ."""

    city: int | None
    text: str
    remedy: str | None = None


def problems(turn: NextTurn) -> list[Problem]:
    """Return the problems that the headline counts, with the most urgent first."""
    found = [Problem(news.city, news.text) for news in _urgent_news(turn)]
    for slot, shortfall, turns, remedy in turn.deficits:
        text = f"{shortfall} food short: famine in {pluralize(turns, 'turn')}."
        found.append(Problem(slot, text, remedy))
    for slot, production, cause, remedy in turn.stalled:
        found.append(Problem(slot, f"{production} is stalled: {_STALL_CAUSES[cause]}.", remedy))
    turns_left = turn.budget.turns_to_empty
    if turns_left is not None and turns_left <= _BUDGET_HORIZON:
        text = f"The treasury runs out in {pluralize(turns_left, 'turn')}."
        found.append(Problem(None, text, turn.budget.remedy))
    return found


def next_turn_headline(turn: NextTurn) -> Headline:
    """Return the date of the next turn and the number of problems."""
    count = len(problems(turn))
    summary = pluralize(count, "problem") if count else "no problems"
    text = f"The {turn.save.human.possessive} next turn, {year_text(turn.year)}: {summary}"
    return Headline(text, "warning" if count else "good")


def next_turn_fields(turn: NextTurn) -> Fields:
    """Return the treasury and the research as they will be after the turn."""
    change = turn.treasury - turn.save.human.treasury
    return Fields(
        [
            ("Treasury", f"{turn.treasury:,} gold ({f'{change:+,}' if change else 'no change'})"),
            ("Research", f"{turn.bulbs:,} of {turn.bulbs_needed:,} bulbs"),
        ]
    )


def problem_sections(turn: NextTurn) -> Document:
    """Yield what goes wrong next turn, and then the lasting problems with their remedies."""
    cities, budget = turn.save.cities, turn.budget
    if urgent := _urgent_news(turn):
        yield Section("Problems next turn", [news_list(urgent, turn.save)])
    if turn.deficits:
        rows: list[list[Text]] = [
            [_city(cities[slot]), -shortfall, pluralize(turns, "turn"), remedy]
            for slot, shortfall, turns, remedy in turn.deficits
        ]
        yield Section("Food deficits", [Table(("City", "Food", "Famine in", "Remedy"), rows)])
    if turn.stalled:
        rows = [
            [_city(cities[slot]), production, _STALL_CAUSES[cause], remedy]
            for slot, production, cause, remedy in turn.stalled
        ]
        table = Table(("City", "Production", "Cause", "Remedy"), rows)
        yield Section("Stalled production", [table])
    if budget.turns_to_empty is not None:
        balance = f"{budget.income - budget.upkeep:+,} gold a turn"
        fields: list[tuple[str, Text]] = [
            ("Balance", f"{balance} ({budget.income:,} tax, {budget.upkeep:,} upkeep)"),
            ("Runs out in", f"{pluralize(budget.turns_to_empty, 'turn')}, and a building is sold"),
            ("Remedy", budget.remedy),
        ]
        yield Section("Falling treasury", [Fields(fields)])


def _urgent_news(turn: NextTurn) -> list[News]:
    """Return the bad news, except for what the tables of lasting problems already show."""
    covered = {("food_runs_out", each.city) for each in turn.deficits}
    covered |= {("stuck", each.city) for each in turn.stalled}
    return [each for each in turn.news if each.is_trouble and (each.kind, each.city) not in covered]


def news_list(news: Iterable[News], save: Save) -> List:
    """Return events as a list in which each links to its city."""
    items = []
    for each in news:
        span = Span(each.text, "error" if each.is_trouble else "")
        if each.city is not None:
            city = _city(save.cities[each.city])
            span = Span(span.text, span.tone, places=city.places, path=city.path)
        items.append(span)
    return List(items)


def _city(city: City) -> Span:
    return Span(city.title, places=[city.position], path=f"cities.{city.slot}")


def risk_sections(turn: NextTurn) -> Document:
    """Yield the likely random events, and the rare disasters in a collapsed section."""
    if likely := [risk for risk in turn.risks if risk.chance >= _RARE]:
        rows = [row[:2] + row[3:] for row in _risk_rows(likely, turn.save)]
        yield Section("Risks", [Table(("Risk", "Chance", "In each of"), rows)])
    if rare := [risk for risk in turn.risks if risk.chance < _RARE]:
        rows = list(_risk_rows(rare, turn.save))
        yield Details(
            "Rare disasters", [Table(("Risk", "Chance", "Protection", "In each of"), rows)]
        )


def _risk_rows(risks: Iterable[Risk], save: Save) -> Iterator[list[Text]]:
    """Yield one row for all the cities that share a risk, with the likeliest first."""
    cities: dict[Risk, list[Text]] = defaultdict(list)
    for risk in sorted(risks, key=lambda risk: -risk.chance):
        cities[risk._replace(city=0)] += [", ", _city(save.cities[risk.city])]
    for risk, names in cities.items():
        chance = f"{risk.chance:.0%}" if risk.chance >= _RARE else f"1 in {1 / risk.chance:,.0f}"
        yield [risk.kind.capitalize(), chance, risk.protection, names[1:]]


@view
def _research(research: Research) -> Document:
    yield research_headline(research)
    yield research_fields(research)
    if research.brakes:
        yield Section("What slows research", [List(research.brakes)])
    yield research_table(research)


def research_headline(research: Research) -> Headline:
    """Return the advance being researched, its progress and the turns left."""
    progress = f"{research.bulbs:,} of {research.needed:,} bulbs"
    left = f"{pluralize(research.turns_left, 'turn')} left" if research.turns_left else "stalled"
    return Headline(f"{research.researching or 'Next advance'}: {progress}, {left}")


def research_fields(research: Research) -> Fields:
    """Return the rate of research, and the advances that the player could choose now."""
    rows = [
        ("Rate", f"{pluralize(research.per_turn, 'bulb')} a turn"),
        ("On offer", join_and(research.on_offer)),
    ]
    if research.held_back:
        rows.append(("Not offered yet", join_and(research.held_back)))
    return Fields(rows)


def research_table(research: Research) -> Table:
    """Return each city's contribution to research."""
    return Table(("City", "Bulbs", "Trade", "Corruption", "Library", "University"), research.rows)


@view
def _score(score: Score) -> Document:
    summary, *notes = score.notes
    yield Headline(summary)
    yield from (Notice(note, "muted") for note in notes)
    yield score_table(score)


def score_table(score: Score) -> Table:
    """Return the parts of the score."""
    return Table(("Part", "Points", "Reason"), score.rows)
