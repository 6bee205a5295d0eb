"""Audit rules for the map, exploration and stockpiles."""

from collections.abc import Iterator

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.audit.context import AuditContext
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Advance, Terrain, UnitId
from civtools.rules import survey
from civtools.save import Save

RULES = Rules[AuditContext]()
_SHIPS_AND_AIRCRAFT = range(UnitId.FIGHTER, UnitId.NUCLEAR + 1)
_MOST_EXPLORED = 3900
_ROWS_BETWEEN_THE_POLES = range(2, HEIGHT - 2)
_FIVE_BY_FIVE = slice(0, 25)


@RULES.impossible(Need.MAP, Need.NO_LIBRARY_BUG)
def railroad_early(context: AuditContext) -> Violations:
    """Find railroads from before the Railroad advance."""
    places = context.save.tiles.flagged("works2", "railroad")
    if places and not context.was_available(Advance.RAILROAD):
        yield (
            f"tiles.{places[0]}.railroad",
            f"There is a railroad on {_tiles(places)}, but nobody has discovered Railroad.",
            places,
        )


@RULES.impossible(Need.MAP)
def terrain_survey(context: AuditContext) -> Violations:
    """Find terrain that does not match the data that the game derived from it in 4000 BC."""
    save = context.save
    fresh = save.copy()
    survey.number_continents(fresh)
    renumbered = differing_places(save, fresh, "continent")
    if renumbered:
        yield (
            f"tiles.{renumbered[0]}.terrain",
            "The coastline has changed since 4000 BC, which never happens in play: "
            f"the continent numbers are wrong on {_tiles(renumbered)}.",
        )
    elif _sizes(fresh) != _sizes(save):
        yield (
            "game.continent_size",
            "The coastline has changed since 4000 BC, which never happens in play: "
            "the continents and seas do not have their recorded sizes.",
        )
    rescored = [place for place in survey.score_sites(fresh) if _keeps_its_score(save, place)]
    if rescored:
        yield (
            f"tiles.{rescored[0]}.site_score",
            f"The terrain around {_tiles(rescored)} does not match the city site scores "
            "from 4000 BC, and nothing in play has changed it.",
        )


def _keeps_its_score(save: Save, place: Position) -> bool:
    """Return whether the game scored a site, and play has changed no terrain around it."""
    if place.y not in _ROWS_BETWEEN_THE_POLES or not 2 <= place.x < WIDTH - 2:
        return False
    return not any(save.tiles[each].is_touched for each in place.around(CITY_AREA))


def _sizes(save: Save) -> list[tuple[int, int]]:
    game = save.game
    numbers = range(1, survey.LAST_NUMBER)
    return [(game.continent_size[number], game.ocean_size[number]) for number in numbers]


@RULES.impossible(Need.NEVER_REBELS, Need.MAP, Need.NO_LIBRARY_BUG)
def explored_sea(context: AuditContext) -> Violations:
    """Find open sea that the player has explored without ever having a ship or an aircraft."""
    if any(map(context.could_have, _SHIPS_AND_AIRCRAFT)):
        return
    land = set(context.save.tiles.where("terrain", lambda terrain: terrain != Terrain.OCEAN))
    far_out = [
        place
        for place in _explored(context)
        if place.y in _ROWS_BETWEEN_THE_POLES and land.isdisjoint(place.around(_FIVE_BY_FIVE))
    ]
    if far_out:
        yield (
            f"tiles.{far_out[0]}.explored",
            f"The {context.human.title} have explored open sea, out of sight of any land, on "
            f"{_tiles(far_out)}. They could never have had a ship or an aircraft.",
            far_out,
        )


@RULES.unusual()
def explored_all(context: AuditContext) -> Violations:
    """Find a map that the player has explored almost completely."""
    explored = len(_explored(context))
    if explored > _MOST_EXPLORED:
        yield (
            "tiles.*.explored",
            f"The {context.human.title} have explored {explored:,} of the 4,000 tiles.",
        )


def _explored(context: AuditContext) -> list[Position]:
    return context.save.tiles.where("explored", lambda civs: civs & 1 << context.game.human)


def differing_places(first: Save, second: Save, layer: str) -> list[Position]:
    """Return the tiles on which two saves differ in one layer."""
    pairs = zip(first.tiles.layer(layer), second.tiles.layer(layer), strict=True)
    return [Position.of_index(index) for index, (one, other) in enumerate(pairs) if one != other]


def _tiles(places: list[Position]) -> str:
    if len(places) == 1:
        return f"tile {places[0]}"
    return f"{len(places):,} tiles (the first is {places[0]})"


@RULES.unusual()
def store_high(context: AuditContext) -> Violations:
    """Find more gold, bulbs, food or shields than were observed in played games."""
    for path, facts, amount, most in _stockpiles(context):
        if amount > most:
            yield path, f"{facts}. The usual limit is {most:,}."


def _stockpiles(context: AuditContext) -> Iterator[tuple[str, str, int, int]]:
    """Yield each stockpile's path, description, amount and usual limit."""
    save = context.save
    for civ in save.civs.nations:
        path, gold, bulbs = f"civs.{civ.slot}", civ.treasury, civ.bulbs
        yield f"{path}.treasury", f"The {civ.title} have {gold:,} gold", gold, 30000
        # The limit depends on the count of advances, which the bug overwrites.
        if not context.hit_library_bug:
            most_bulbs = 80 * civ.advance_count + 1000
            yield f"{path}.bulbs", f"The {civ.title} have {bulbs:,} bulbs", bulbs, most_bulbs
    for city in save.cities:
        path, food, shields = f"cities.{city.slot}", city.food, city.shields
        yield f"{path}.food", f"{city.title} has {food:,} food", food, 32 * city.size + 160
        yield f"{path}.shields", f"{city.title} has {shields:,} shields", shields, 1500
