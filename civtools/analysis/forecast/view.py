"""A forecast as a document."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from civtools.analysis.assault import describe_needed
from civtools.analysis.forecast.forecast import Forecast, Forecasts
from civtools.analysis.forecast.prediction import SplitPrediction
from civtools.analysis.forecast.standings import RANK_HEADINGS, Standing, rank_rows
from civtools.analysis.forecast.summary import NO_REBELS, gold_and_units
from civtools.analysis.odds import describe_reach
from civtools.analysis.replay.summary import chance_of_winning, city_list, city_span, civ_span
from civtools.common.wording import join_and, join_counts, join_some, pluralize
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Preformatted,
    Section,
    Span,
    Table,
    Text,
    code,
)
from civtools.output.result import view

# Turns the edits that force a split into a line that the reader can use.
FormatEdits = Callable[[list[str]], str]

# In percent.
_LIKELY = 90
_ABOUT_SLOTS = "What would happen to each slot if its civ were destroyed:"
_OBSTACLES = {
    "computer": "your own civ",
    "palace": "not the capital",
    "rank": "rank too low",
    "slot": "all slots in use",
}


@view
def _forecasts(forecasts: Forecasts) -> Document:
    return forecasts_document(forecasts)


@view
def _forecast(forecast: Forecast) -> Document:
    return capital_document(forecast)


def forecasts_document(forecasts: Forecasts, format_edits: FormatEdits = " ".join) -> Document:
    """Yield a table of all capitals, or the reasons for those that were asked about."""
    if not forecasts:
        yield Headline("No computer civ has a capital.")
        return
    if forecasts.subject is None:
        yield Headline(_count_of_splits(forecasts))
        yield capitals_table(forecasts)
        yield targets_table(forecasts)
        yield from _shared_warnings(forecasts)
        sections = (Section(capital_title(each), reasons(each, format_edits)) for each in forecasts)
        yield Details("Reasons", sections)
    else:
        for forecast in forecasts:
            yield from capital_document(forecast, format_edits)
    yield Details("Rank scores", [ranks_table(forecasts.standings)])
    yield Details("Civ slots", [Paragraph(_ABOUT_SLOTS, "muted"), slots_table(forecasts.standings)])


def _count_of_splits(forecasts: Forecasts) -> str:
    if count := sum(forecast.now.splits for forecast in forecasts):
        share = f"{count} of {pluralize(len(forecasts), 'capital')}"
        return f"{share} would start a civil war if captured now"
    return "No capital would start a civil war if captured now"


def capitals_table(forecasts: Sequence[Forecast]) -> Table:
    """Return a row for each capital."""
    rows: list[list[Text]] = [
        [city_span(each.city), civ_span(each.civ), _answer(each), _share(each), each.now.plunder]
        for each in forecasts
    ]
    return Table(("Capital", "Civ", "Civil war?", "Rebels take", "Plunder"), rows)


def targets_table(forecasts: Sequence[Forecast]) -> Table:
    """Return what it takes to capture each capital, and the advance that it yields."""
    rows: list[list[Text]] = [
        [
            city_span(each.city),
            _garrison(each),
            _reach(each),
            _army(each),
            next(iter(each.advances), None),
        ]
        for each in forecasts
    ]
    return Table(("Capital", "Garrison", "Your nearest", f"Army for {_LIKELY}%", "Advance"), rows)


def _garrison(forecast: Forecast) -> str | None:
    return (join_counts(forecast.plan.garrison) or "none") if forecast.plan else None


def _reach(forecast: Forecast) -> str | None:
    if forecast.distance is None:
        return None
    return pluralize(forecast.distance, "tile") + (", overseas" if forecast.is_overseas else "")


def _army(forecast: Forecast) -> str | None:
    plan = forecast.plan
    if plan is None or plan.needed is None:
        return None
    if count := plan.needed[_LIKELY]:
        return f"{count} {plan.needed_unit}"
    return "out of reach"


def _answer(forecast: Forecast) -> Text:
    now = forecast.now
    answer = Span(_verdict(now), "good") if now.splits else Span(f"no: {_obstacle(forecast)}")
    if forecast.changes_next_turn:
        return [answer, f" (next turn: {_verdict(forecast.next_turn)})"]
    return answer


def _verdict(prediction: SplitPrediction) -> str:
    return f"yes, by {prediction.split}" if prediction.splits else "no"


def _obstacle(forecast: Forecast) -> str:
    """Return the first obstacle to a civil war, in a few words."""
    if not forecast.now.obstacles:
        return "no rebels can start"
    name = forecast.now.obstacles[0].name
    if name != "cities":
        return _OBSTACLES[name]
    if forecast.stored_city_count != forecast.city_count:
        return "stale city count"
    return f"only {pluralize(forecast.city_count, 'city')}"


def _share(forecast: Forecast) -> Text:
    now = forecast.now
    if not now.splits:
        return None
    cities = f"{len(now.cities)} of {pluralize(forecast.city_count, 'city')}"
    return Span(f"{cities}, {now.gold:,} gold", places=[city.position for city in now.cities])


def _shared_warnings(forecasts: Forecasts) -> Document:
    """Yield each warning once, naming its capitals unless it applies to all."""
    capitals = defaultdict(list)
    for forecast in forecasts:
        for warning in dict.fromkeys(forecast.warnings):
            capitals[warning].append(forecast.city)
    for warning, cities in capitals.items():
        yield Notice(
            warning if len(cities) == len(forecasts) else [city_list(cities), ": ", warning]
        )


def capital_document(forecast: Forecast, format_edits: FormatEdits = " ".join) -> Document:
    """Yield the answer for one capital, with its reasons and warnings."""
    yield Headline(capital_title(forecast))
    yield from map(Notice, dict.fromkeys(forecast.warnings))
    yield from reasons(forecast, format_edits)


def capital_title(forecast: Forecast) -> Text:
    """Return the answer for one capital, in one line."""
    now = forecast.now
    verb, how = (
        (" would split the ", f" by {now.split}") if now.splits else (" would not split the ", "")
    )
    return ["Capturing ", city_span(forecast.city), verb, civ_span(forecast.civ), how]


def reasons(forecast: Forecast, format_edits: FormatEdits = " ".join) -> Document:
    """Yield what a capture would cause and why, and what would change that."""
    now = forecast.now
    yield Fields([*_rebel_fields(forecast), *attack_fields(forecast)])
    yield Paragraph("Why:" if now.splits else "Why not:")
    conditions = now.conditions if now.splits else now.obstacles
    yield List([_sentence(condition.text) for condition in conditions] or [_sentence(NO_REBELS)])
    if forecast.to_change:
        yield Paragraph("Any one of these would prevent it:" if now.splits else "For a split:")
        yield List([_sentence(change) for change in forecast.to_change])
    yield stale_table(forecast)
    if forecast.edits:
        yield Paragraph(f"{forecast.cost_of_edits} To make it split, run:")
        yield Preformatted([format_edits(forecast.edits)])


def stale_table(forecast: Forecast) -> Table:
    """Return the counters that the game will update next turn."""
    rows: list[list[Text]] = [[code(path), old, new] for path, old, new in forecast.stale]
    return Table(("Out-of-date counter", "Stored", "Next turn"), rows)


def _sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."


def _rebel_fields(forecast: Forecast) -> Iterator[tuple[str, Text]]:
    now = forecast.now
    if now.splits:
        yield "Rebels", join_and(now.tribes, "or")
        yield "Rebel cities", city_list(now.cities) or "none"
        yield "Rebels take", gold_and_units(now)


def attack_fields(forecast: Forecast) -> Iterator[tuple[str, Text]]:
    """Yield the plunder, what changes next turn, and the player's nearest attacker."""
    now = forecast.now
    if now.new_palace:
        yield "New Palace", [city_span(now.new_palace), " would start to build one"]
    yield "Plunder", "the game would crash" if now.plunder is None else f"{now.plunder:,} gold"
    if forecast.advances:
        yield "Advances", join_some(forecast.advances, 4)
    if plan := forecast.plan:
        yield "Garrison", _garrison(forecast)
        if plan.needed:
            yield "Army needed", describe_needed(plan)
    if forecast.changes_next_turn:
        yield "Next turn", forecast.next_turn.verdict
    if attacker := forecast.attacker:
        reach = describe_reach(forecast.distance or 0, forecast.is_overseas)
        path = f"civs.{attacker.civ}.units.{attacker.slot}"
        unit = Span(attacker.name, places=[attacker.position], path=path)
        yield "Nearest unit", ["your ", unit, f", {reach}"]
        yield (
            "Odds",
            chance_of_winning(forecast.odds) if forecast.odds else "the city is undefended",
        )


def ranks_table(standings: Sequence[Standing]) -> Table:
    """Return each living civ's stored rank, and the parts of its score after a recount."""
    rows: list[list[Text]] = [
        [Span(row.name, civ=row.slot), *row.figures] for row in rank_rows(standings)
    ]
    return Table(RANK_HEADINGS, rows)


def slots_table(standings: Sequence[Standing]) -> Table:
    """Return what would happen to each slot if its civ were destroyed."""
    rows: list[list[Text]] = [
        [each.slot, Span(each.name, civ=each.slot) if each.alive else None, each.fate]
        for each in standings
    ]
    return Table(("Slot", "Civ", "Status"), rows)
