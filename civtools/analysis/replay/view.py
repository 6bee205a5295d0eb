"""A replay, and the possible outcomes of a capture, as documents."""

from collections.abc import Iterator
from itertools import chain

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.replay.outcomes import (
    Outcome,
    Outcomes,
    buildings_kept,
    final_holdings,
    successor_of,
)
from civtools.analysis.replay.replay import Capture, Replay
from civtools.analysis.replay.steps import SEEDS_IN_WINDOWS, Step
from civtools.analysis.replay.summary import city_list, city_span, civ_span, why_no_city
from civtools.analysis.scene import ruler_line
from civtools.common.wording import join_and, join_some, pluralize
from civtools.model import tables
from civtools.model.geometry import Position, column_span
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    Notice,
    Paragraph,
    Preformatted,
    Section,
    Span,
    Table,
    Text,
)
from civtools.output.result import view
from civtools.rules import events

# The steps that add a cause, an assumption or a loss to the summary.
_MAIN_EVENTS = (
    events.Staged,
    events.Revolt,
    events.ContinentsWeighed,
    events.CargoLost,
    events.SpaceshipScrapped,
    events.Sacked,
    events.Razed,
    events.Ending,
)
# The margin around the cities on the map, in tiles.
_MARGIN_COLUMNS = 3
_MARGIN_ROWS = 1


@view
def _replay(replay: Replay) -> Document:
    if len(replay.captures) == 1:
        yield from capture_document(replay.main)
        return
    yield from chain_summary(replay)
    yield Details("Each capture", chain.from_iterable(map(capture_document, replay.captures)))


def chain_summary(replay: Replay) -> Document:
    """Yield several captures as one table, with what each civ has in the end."""
    captures = replay.captures
    wars = sum(capture.rebels is not None for capture in captures)
    splits = pluralize(wars, "civil war") if wars else "no civil war"
    yield Headline(f"{pluralize(len(captures), 'capture')} in one turn, with {splits}")
    yield Table(("City", "Civil war?", "Rebels", "Rebel cities", "Plunder"), [*map(_row, captures)])
    yield Fields(final_holdings(captures))
    warnings = (block for capture in captures for block in capture_warnings(capture))
    yield from {str(notice): notice for notice in warnings}.values()
    yield from _seed_notices(replay.main)


def _seed_notices(capture: Capture) -> Document:
    if capture.before.is_windows:
        yield Notice(SEEDS_IN_WINDOWS, "muted")


def _row(capture: Capture) -> list[Text]:
    divided, city = capture.first(events.CitiesHandedOver), capture.staged.city
    name: Text = [city_span(city), " (destroyed)" if capture.first(events.Razed) else ""]
    rebels = civ_span(divided.rebels) if divided else None
    return [name, _civil_war(capture), rebels, join_some(capture.rebel_cities, 4), capture.plunder]


@view
def _capture(capture: Capture) -> Document:
    return capture_document(capture)


def capture_document(capture: Capture, every_step: bool = False) -> Document:
    """Yield a capture's summary and its main steps. The rest is collapsed, unless `every_step`."""
    yield from capture_summary(capture)
    if every_step:
        yield Section("Steps", all_steps(capture))
    else:
        main = [(step.title, _step_text(step)) for step in capture.steps if _is_main(step)]
        yield Section("Main steps", [Fields(main)])
        yield Details("All steps", all_steps(capture))
    if capture.rebel_cities:
        yield Details("Map of the split", split_map(capture))


def capture_summary(capture: Capture) -> Document:
    """Yield what happened, what each side gets, and any warnings."""
    yield capture_headline(capture)
    yield Fields([*_rebel_fields(capture), *_loser_fields(capture), *_attacker_fields(capture)])
    yield from capture_warnings(capture)


def capture_headline(capture: Capture) -> Headline:
    """Return who takes the city, and what happens to its owner."""
    staged = capture.staged
    verb = " destroy " if capture.first(events.Razed) else " buy " if staged.is_revolt else " take "
    headline: list[Text] = ["The ", civ_span(staged.attacker), verb, city_span(staged.city)]
    if capture.first(events.CivDestroyed):
        headline += [", and the ", civ_span(staged.owner), " are destroyed"]
    elif capture.rebels is not None:
        headline += [", and the ", civ_span(staged.owner), " split in a civil war"]
    elif not capture.first(events.Razed):
        headline += [" from the ", civ_span(staged.owner)]
    return Headline(headline)


def capture_warnings(capture: Capture) -> Document:
    """Yield the effects on the civ in the rebels' slot, and where the game is undefined."""
    yield from map(Notice, capture.summary.rebel_slot_warnings())
    yield from map(Notice, capture.summary.undefined_behavior())


def _rebel_fields(capture: Capture) -> Iterator[tuple[str, Text]]:
    divided, gold = capture.first(events.CitiesHandedOver), capture.first(events.GoldShared)
    units = capture.first(events.UnitsSorted)
    if capture.price is None:
        yield "Civil war", _civil_war(capture)
    else:
        yield "Price", f"{capture.price:,} gold"
    if not (divided and gold and units):
        return
    yield "Rebels", [civ_span(divided.rebels), f" (slot {divided.rebels.slot})"]
    cities = [city for city in divided.cities if city.slot != capture.staged.city.slot]
    yield "Rebel cities", city_list(cities) or f"none: {why_no_city(divided)}"
    yield "Rebels take", f"{gold.gold:,} gold and {pluralize(len(units.defected), 'unit')}"


def _civil_war(capture: Capture) -> str:
    if capture.rebels is None:
        return f"no: {join_and(capture.obstacles)}"
    return f"yes, by {capture.split}"


def _loser_fields(capture: Capture) -> Iterator[tuple[str, Text]]:
    if capture.first(events.CivDestroyed):
        yield "Replaced by", successor_of(capture) or "nobody"
        return
    owner = capture.staged.owner
    loser = capture.after.civs[owner.slot]
    kept: list[Text] = [pluralize(len(loser.cities), "city")]
    if loser.capitals:
        kept += ["; the capital is ", city_span(events.CityRef.of(loser.capitals[0]))]
    elif ordered := capture.first(events.PalaceOrdered):
        kept += ["; ", city_span(ordered.city), " starts to build a Palace"]
    elif loser.cities:
        kept.append(", but no capital")
    yield f"{owner} keep", kept


def _attacker_fields(capture: Capture) -> Iterator[tuple[str, Text]]:
    is_barbarian = capture.staged.attacker.slot == tables.BARBARIANS
    yield "Plunder", f"{capture.plunder:,} gold{', which nobody gains' if is_barbarian else ''}"
    if (taken := capture.first(events.AdvanceTaken)) and taken.advance:
        yield "Advance taken", taken.advance


def spoils_fields(capture: Capture) -> Fields:
    """Return what the attacker gains, with the buildings that survive in the city."""
    kept = _buildings(buildings_kept(capture))
    return Fields([*_attacker_fields(capture), (f"{capture.staged.city} keeps", kept)])


def _is_main(step: Step) -> bool:
    if isinstance(step.event, events.Trigger):
        # The summary already lists the conditions that are not met.
        return step.event.fires
    return isinstance(step.event, _MAIN_EVENTS)


def _step_text(step: Step) -> Span:
    return Span(" ".join(step.lines), places=step.places)


def all_steps(capture: Capture) -> Document:
    """Yield a table of every step, with its number in the forum write-up."""
    rows: list[list[Text]] = [[step.number, step.title, _step_text(step)] for step in capture.steps]
    yield Table(("No.", "Step", "What happens"), rows)
    yield Paragraph('The numbers are those of tupi\'s write-up "Civil war in Civ1".', "muted")


def split_map(capture: Capture) -> Document:
    """Yield a text map of the empire that a civil war split, and its legend."""
    divided, staged = capture.first(events.CitiesHandedOver), capture.staged
    if divided is None:
        return
    marks = _city_marks(capture, divided)
    left, width = column_span(marks)
    margin = min(_MARGIN_COLUMNS, (WIDTH - width) // 2)
    columns = [x % WIDTH for x in range(left - margin, left + width + margin)]
    top = max(min(place.y for place in marks) - _MARGIN_ROWS, 0)
    bottom = min(max(place.y for place in marks) + _MARGIN_ROWS, HEIGHT - 1)

    def tile(place: Position) -> Text:
        return marks.get(place) or (" " if capture.before.tiles[place].is_ocean else ".")

    rows: list[Text] = [[tile(Position(x, y)) for x in columns] for y in range(top, bottom + 1)]
    yield Preformatted([Span(ruler_line(columns), "muted"), *rows])
    legend: list[Text] = [Span("X", civ=staged.attacker.slot), f" = {staged.city}, "]
    legend += [Span("l", civ=staged.owner.slot), f" = {staged.owner}, "]
    legend += [Span("r", civ=divided.rebels.slot), f" = {divided.rebels}, L and R = capitals"]
    yield Paragraph(legend)


def _city_marks(capture: Capture, divided: events.CitiesHandedOver) -> dict[Position, Span]:
    staged = capture.staged
    rebel_cities = {city.slot for city in divided.cities}
    marks = {}
    for city in capture.before.civs[staged.owner.slot].cities:
        letter, side = ("r", divided.rebels) if city.slot in rebel_cities else ("l", staged.owner)
        if capture.after.cities[city.slot].has_palace:
            letter = letter.upper()
        marks[city.position] = Span(letter, "strong", civ=side.slot)
    marks[staged.city.position] = Span("X", "strong", civ=staged.attacker.slot)
    return marks


@view
def _outcomes(result: Outcomes) -> Document:
    staged = result.likeliest.staged
    count = pluralize(len(result.outcomes), "possible outcome")
    if result.is_chain:
        yield Headline([f"{count} of the captures that start with ", city_span(staged.city)])
        rows = [[f"{each.chance:.1%}", each.text, _seed(each)] for each in result.outcomes]
        yield Table(("Chance", "Result", "Seeds"), rows)
    else:
        attack: Text = [civ_span(staged.attacker), " take ", city_span(staged.city)]
        yield Headline([f"{count} if the ", attack])
        if len({outcome.rebels is None for outcome in result.outcomes}) == 1:
            yield Fields([("Civil war", _civil_war(result.likeliest))])
        yield outcomes_table(result)
    yield from capture_warnings(result.likeliest)
    yield from _seed_notices(result.likeliest)
    if result.varies:
        yield Notice(f"Replays with the same outcome can differ in {join_and(result.varies)}.", "")


def outcomes_table(result: Outcomes) -> Table:
    """Return a table of the outcomes, with only the columns that apply to the capture."""
    found, staged = result.outcomes, result.likeliest.staged
    columns: dict[str, list[Text]] = {"Chance": [f"{each.chance:.1%}" for each in found]}
    if any(each.rebels for each in found):
        columns["Rebels"] = [each.rebels or "no civil war" for each in found]
    columns[f"{staged.city} keeps"] = [_buildings(each.buildings) for each in found]
    if result.likeliest.first(events.CivDestroyed):
        columns[f"{staged.owner} replaced by"] = [each.successor or "nobody" for each in found]
    columns["Seed"] = [_seed(each) for each in found]
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _buildings(kept: list[str] | None) -> str:
    if kept is None:
        return "nothing: it is destroyed"
    return ", ".join(kept) or "no buildings"


def _seed(outcome: Outcome) -> Text:
    if outcome.seed is None:
        return ", ".join(map(str, outcome.seeds)) or "none found"
    return outcome.seed
