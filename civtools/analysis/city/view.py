"""The city screen as a document. Each part is public, so that the editor can place it."""

from collections.abc import Iterator

from civtools.analysis.city.city import CityScreen, CityTile
from civtools.common.wording import join_counts, pluralize
from civtools.model import tables
from civtools.model.ids import Difficulty, Government
from civtools.model.save import City
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Preformatted,
    Span,
    Table,
    Text,
    Tone,
)
from civtools.output.result import view
from civtools.rules.diplomats import incite_price
from civtools.rules.economy.economy import turns_to_famine
from civtools.rules.economy.happiness import base_content, empire_unrest
from civtools.rules.economy.production import is_built_already, product_name
from civtools.rules.economy.workers import MAX_ACTIVE_SPECIALISTS

_BEST_CARAVANS = 3
_CELL_WIDTH = 16
# A longer terrain name is abbreviated in the grid.
_LONGEST_NAME = 8
_ABBREVIATION = 5
_OBSTACLE_MARKS = {"unexplored": "?", "foreign unit": "!", "other city": "x"}


@view
def _city(screen: CityScreen) -> Document:
    yield headline(screen)
    yield Fields([_location(screen), *mood_fields(screen).rows])
    yield from _remedies(screen)
    yield from version_notice(screen)
    yield Fields([*economy_fields(screen).rows, *_improvements(screen), *_other_gains(screen)])
    yield from tile_grid(screen)
    yield Details("Happiness by stage", [happiness_table(screen)])
    yield Details("Caravan destinations", caravan_blocks(screen))


def _other_gains(screen: CityScreen) -> Iterator[tuple[str, Text]]:
    """Yield the best Caravan destinations for the player's city, or the price of any other."""
    if screen.city.owner != screen.city.save.game.human:
        yield "Revolt", revolt_text(screen.city)
    elif best := [each for each in screen.caravans if each.can_trade and each.bonus > 0][
        :_BEST_CARAVANS
    ]:
        yield "Caravans", ", ".join(f"{each.name} {each.bonus:,} gold" for each in best)


def revolt_text(city: City) -> str:
    """Return what the player's Diplomat would pay for a foreign city."""
    price = incite_price(city)
    if price is None:
        return "a capital cannot be bought"
    text = f"{price:,} gold to incite"
    if city.save.human.diplomacy[city.owner].peace:
        text += f", or {2 * price:,} to subvert and keep the peace"
    return text


def caravan_blocks(screen: CityScreen) -> Document:
    """Yield the cities with which a Caravan from this one can trade."""
    save = screen.city.save
    rows: list[list[Text]] = [
        [
            each.name,
            save.civs.title_of(save.cities[each.city].owner),
            each.bonus,
            each.city in each.routes,
        ]
        for each in screen.caravans
        if each.can_trade
    ]
    yield Table(("City", "Owner", "Gold and bulbs", "Becomes a route"), rows)


def headline(screen: CityScreen) -> Headline:
    """Return the city's name and state, and any famine that is coming."""
    city, status = screen.city, status_line(screen)
    name = Span(city.title, civ=city.owner, places=[city.position], path=f"cities.{city.slot}")
    return Headline([name, ": ", status.text], status.tone)


def status_line(screen: CityScreen) -> Span:
    """Return the city's state, and any famine that is coming."""
    text = _state(screen)
    tone: Tone = "strong"
    if turns := turns_to_famine(screen.city.food, screen.figures.food_surplus):
        text += "; famine next turn" if turns == 1 else f"; famine in {turns} turns"
        tone = "warning"
    return Span(text, "error" if screen.figures.disorder or screen.grows_into_disorder else tone)


def _state(screen: CityScreen) -> str:
    """Compare the saved flags, which date from the city's last turn, with its next turn."""
    saved, coming = screen.city, screen.figures
    if coming.disorder:
        return "civil disorder continues" if saved.disorder else "civil disorder next turn"
    if screen.grows_into_disorder:
        return "grows into civil disorder next turn"
    if saved.disorder:
        ending = "civil disorder ends"
        return f"{ending} {'and a celebration starts ' if coming.celebrating else ''}next turn"
    if coming.celebrating:
        return "celebrating" if saved.celebrating else "a celebration starts next turn"
    return "the celebration ends next turn" if saved.celebrating else "calm"


def _location(screen: CityScreen) -> tuple[str, Text]:
    city, civ = screen.city, screen.economy.context.civ
    owner = Span(civ.title, civ=civ.slot, path=f"civs.{civ.slot}")
    role = "capital" if city.has_palace else "city"
    government = Government(civ.government).title
    return "Location", [f"{city.position}, {role} of the ", owner, f" ({government})"]


def mood_fields(screen: CityScreen) -> Fields:
    """Return the citizens by mood, the specialists, and the cause of any disorder."""
    figures = screen.figures
    moods = f"{figures.happy} happy, {figures.content} content, {figures.unhappy} unhappy"
    if figures.specialists:
        moods += f", {pluralize(figures.specialists, 'specialist')}"
    rows: list[tuple[str, Text]] = [("Citizens", f"{screen.city.size}: {moods}")]
    if figures.specialists:
        jobs = join_counts(job.title for job in screen.specialists)
        if figures.specialists > MAX_ACTIVE_SPECIALISTS:
            jobs += f" (the other {figures.specialists - MAX_ACTIVE_SPECIALISTS} have no effect)"
        rows.append(("Specialists", jobs))
    if cause := disorder_cause(screen):
        rows.append(("Cause", cause))
    return Fields(rows)


def disorder_cause(screen: CityScreen) -> str | None:
    """Return why the city will be in disorder, or None if it will not."""
    context = screen.economy.context
    if not screen.figures.disorder:
        return None
    if context.civ.is_barbarian:
        return "The game never ends disorder in a barbarian city."
    _base, _luxuries, before_units, after_units, _wonders = screen.stages
    if (upset := after_units.unhappy - before_units.unhappy) > 0:
        units = pluralize(len(context.away), "military unit")
        return f"Having {units} away from the city makes {upset} more unhappy."
    unrest = empire_unrest(context)
    content = base_content(context) - unrest
    subject = {0: "No citizens start", 1: "Only 1 citizen starts"}.get(
        max(content, 0), f"Only {content} citizens start"
    )
    if not context.is_human:
        return f"{subject} content in this AI city."
    difficulty = context.save.game.difficulty
    level = Difficulty(difficulty).title if difficulty in list(Difficulty) else "this"
    cause = f"{subject} content at {level} level"
    if unrest > 0:
        cause += f" with {context.civ.city_count} cities"
    return f"{cause}."


def _remedies(screen: CityScreen) -> Document:
    if screen.cures:
        yield Paragraph("Any one of these restores order:")
        yield List(cure[0].upper() + cure[1:] for cure in screen.cures)
    elif screen.figures.disorder and not screen.economy.context.civ.is_barbarian:
        yield Paragraph("No single small change restores order.")


def version_notice(screen: CityScreen) -> Document:
    """Yield a notice if the predicted disorder depends on the version of the game."""
    is_new = screen.figures.disorder and not screen.city.disorder
    if is_new and empire_unrest(screen.economy.context) > 0:
        text = "Version 474.01 of the game ignores the number of cities, so it may stay calm there."
        yield Notice(text, "muted")


def economy_fields(screen: CityScreen) -> Fields:
    """Return the city's food, production, trade, income and pollution."""
    city, figures, economy = screen.city, screen.figures, screen.economy
    food = f"{figures.food} produced, {economy.context.eaten} eaten"
    shields = f"{figures.shields} produced, {figures.support} for unit support"
    progress = f"{city.shields} of {figures.cost} shields, {production_status(screen)}"
    rows: list[tuple[str, Text]] = [
        ("Food", f"{figures.food_surplus:+} a turn ({food})"),
        ("Growth", f"{city.food} of {figures.food_box} food, {growth_status(screen)}"),
        ("Shields", f"{figures.shield_surplus:+} a turn ({shields})"),
        ("Production", f"{product_name(city)}: {progress}"),
    ]
    if screen.price:
        rows.append(("Cost to buy", f"{screen.price:,} gold"))
    rows += _trade_rows(screen)
    if figures.pollution or figures.pollution_percent:
        chance = f"{figures.pollution_percent}% chance a turn of polluting a tile"
        rows.append(("Pollution", f"{figures.pollution} ({chance})"))
    return Fields(rows)


def growth_status(screen: CityScreen) -> str:
    """Return when a city grows, or why it does not."""
    figures = screen.figures
    if figures.celebration_growth:
        return "grows next turn by celebrating"
    if figures.turns_to_grow:
        return f"{pluralize(figures.turns_to_grow, 'turn')} left"
    if screen.city.food < 0 or figures.food_surplus < 0:
        return "starving"
    return "needs an Aqueduct" if screen.economy.context.needs_aqueduct else "not growing"


def production_status(screen: CityScreen) -> str:
    """Return when a city finishes its production, or why it does not."""
    if is_built_already(screen.city):
        return "already built"
    if turns := screen.figures.turns_to_finish:
        return f"{pluralize(turns, 'turn')} left"
    return "stalled by disorder" if screen.figures.disorder else "stalled"


def _trade_rows(screen: CityScreen) -> Iterator[tuple[str, Text]]:
    figures = screen.figures
    parts = {
        "from routes": screen.economy.trade.from_routes,
        "lost to corruption": figures.corruption,
    }
    notes = ", ".join(f"{amount} {label}" for label, amount in parts.items() if amount)
    yield "Trade", f"{figures.trade} ({notes})" if notes else str(figures.trade)
    tax = (
        f"{figures.tax} tax" if figures.gold == figures.tax else f"{figures.tax} tax not collected"
    )
    yield "Gold", f"{figures.gold - figures.upkeep:+} a turn ({tax}, {figures.upkeep} upkeep)"
    science = f"{pluralize(figures.bulbs, 'bulb')} a turn"
    if figures.bulbs != figures.science:
        science += f" (from {figures.science} science)"
    yield "Research", science
    yield "Luxuries", str(figures.luxuries)


def _improvements(screen: CityScreen) -> Iterator[tuple[str, Text]]:
    city = screen.city
    if buildings := [tables.BUILDINGS[each] for each in city.buildings]:
        yield "Buildings", ", ".join(buildings)
    sites = city.save.wonders
    if wonders := [name for key, name in tables.WONDERS.items() if sites[key] == city.slot]:
        yield "Wonders", ", ".join(wonders)


def tile_grid(screen: CityScreen) -> Document:
    """Yield the city's tiles as they lie on the map, and a legend."""
    yield Preformatted([[_cell(tile) for tile in row] for row in screen.grid])
    obstacles = {tile.obstacle for tile in screen.tiles}
    marks = [f"{mark} {name}" for name, mark in _OBSTACLE_MARKS.items() if name in obstacles]
    yield Paragraph(f"Food/shields/trade. {', '.join(['* worked', *marks])}", "muted")


def _cell(tile: CityTile | None) -> Span:
    if tile is None:
        return Span(" " * _CELL_WIDTH)
    name = tile.name if len(tile.name) <= _LONGEST_NAME else tile.name[:_ABBREVIATION]
    mark = "*" if tile.worked else _OBSTACLE_MARKS.get(tile.obstacle or "", " ")
    text = f"{mark}{'/'.join(map(str, tile.yields))} {name}".ljust(_CELL_WIDTH)
    return Span(text, "strong" if tile.worked else "muted")


def happiness_table(screen: CityScreen) -> Table:
    """Return the citizens after each stage of the game's happiness screen."""
    rows: list[list[Text]] = [
        [stage.name, stage.happy, stage.content, stage.unhappy, "; ".join(stage.causes)]
        for stage in screen.stages
    ]
    return Table(("Stage", "Happy", "Content", "Unhappy", "Causes"), rows)
