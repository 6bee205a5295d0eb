"""Audit rules for cities, wonders and spaceships."""

from collections import Counter
from collections.abc import Iterator

from civformats.history import Kind
from civtools.analysis.audit.context import Evidence
from civtools.analysis.audit.rule import Need, Objections, Rules
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Advance, Building, UnitId, Wonder
from civtools.model.prerequisites import WONDER_NEEDS
from civtools.model.prices import PRICES
from civtools.model.save import City
from civtools.model.stock_units import STOCK_UNITS
from civtools.rules.economy.production import product_name, product_of
from civtools.rules.founding import NO_SITE

RULES = Rules[Evidence]()
# Settlers can join a city up to this size, and no city grows beyond it without an Aqueduct.
_SIZE_WITHOUT_AQUEDUCT = 10


@RULES.impossible(Need.WHOLE_LOG)
def city_log(evidence: Evidence) -> Objections:
    """Find cities that were never founded, and founded ones that are gone with no end logged."""
    save = evidence.save
    unclaimed = dict(evidence.log.cities)
    for city in save.cities:
        logged = unclaimed.get(city.position)
        if logged and logged.founding.fields.name_id == city.name_id:
            del unclaimed[city.position]
        else:
            yield (
                f"cities.{city.slot}",
                f"{city.title} stands at {city.position}, "
                "but the game's log has no such city founded there.",
                [city.position],
            )
    for place, logged in unclaimed.items():
        yield (
            f"history.{logged.founding.number}",
            f"By the game's log, {save.city_names[logged.founding.fields.name_id]} was founded at "
            f"{place} in {evidence.date(logged.founding.turn)} and never destroyed. "
            "It is not there.",
        )


@RULES.impossible()
def city_site(evidence: Evidence) -> Objections:
    """Find cities that are not where the game gave out their names."""
    columns = evidence.game.city_site_x
    if NO_SITE not in columns:
        return
    for city in evidence.save.cities:
        column = columns[city.name_id]
        if column == city.x:
            continue
        record = f"gave that name to a city in column {column}"
        if column == NO_SITE:
            record = "has never given out that name"
        yield f"cities.{city.slot}.x", f"{city.title} is at {city.position}, but the game {record}."


@RULES.impossible(Need.STEADY)
def city_holder(evidence: Evidence) -> Objections:
    """Find cities that changed hands with no capture. A civil war does that, among computers."""
    civs = evidence.save.civs
    for city, logged in evidence.logged_cities():
        concerns_human = evidence.game.human in (city.owner, logged.holder)
        # A civil war with no distant city hands the rebels an arbitrary one, even the player's.
        if city.owner != evidence.game.human and civs[city.owner].inherited_advances:
            concerns_human = False
        if city.owner != logged.holder and (concerns_human or not evidence.log.has_fall):
            yield (
                f"cities.{city.slot}.owner",
                f"{city.title} belongs to the {civs.title_of(city.owner)}, but by the game's log "
                f"the {civs.title_of(logged.holder)} hold it, and have never lost it.",
            )


@RULES.impossible(Need.WHOLE_LOG)
def city_age(evidence: Evidence) -> Objections:
    """Find cities that are too young for their size or their buildings."""
    for city, logged in evidence.logged_cities():
        age = evidence.game.turn - logged.founding.turn + 1
        founded = f"{city.title} was founded in turn {logged.founding.turn}"
        largest = _SIZE_WITHOUT_AQUEDUCT + 2 * age
        if city.size > largest:
            yield (
                f"cities.{city.slot}.size",
                f"{founded}, so by turn {evidence.game.turn} it can have {largest} citizens "
                f"at most. It has {city.size}.",
            )
        buildings = len(set(city.buildings) - {Building.PALACE})
        if buildings > age:
            yield (
                f"cities.{city.slot}.buildings",
                f"{founded}, and has {pluralize(buildings, 'building')} in turn "
                f"{evidence.game.turn}. A city finishes one a turn at most.",
            )


@RULES.impossible(Need.STEADY, Need.NO_LIBRARY_BUG)
def city_advance(evidence: Evidence) -> Objections:
    """Find what the human's own cities have or build without the advance for it."""
    human = evidence.human
    for city, logged in evidence.logged_cities():
        if logged.captures or not city.owner == logged.holder == human.slot:
            continue
        for fact, needed in _needs_of(city):
            if not human.knows(needed):
                yield (
                    f"cities.{city.slot}",
                    f"{city.title} {fact}, which takes {tables.ADVANCES[needed]}. "
                    f"The {human.title} do not know that, and nobody else has ever held the city.",
                    [(city.position, needed)],
                )


def _needs_of(city: City) -> Iterator[tuple[str, int]]:
    """List what a city has or does, each with the advance that it takes, if it takes one."""
    for building in sorted(set(city.buildings) - {Building.PALACE}):
        if (needed := PRICES[building].requires) is not None:
            yield f"has a {building.title}", needed
    if (needed_to_build := _needed_to_build(product_of(city))) is not None:
        yield f"is building {product_name(city)}", needed_to_build
    if city.size > _SIZE_WITHOUT_AQUEDUCT:
        yield f"has size {city.size}", Advance.CONSTRUCTION


def _needed_to_build(product: UnitId | Building | Wonder) -> int | None:
    if isinstance(product, Building):
        return PRICES[product].requires
    if isinstance(product, Wonder):
        return WONDER_NEEDS[product]
    needed = STOCK_UNITS[product].requires
    return None if needed == tables.NONE else needed


@RULES.impossible(Need.STEADY)
def summary_log(evidence: Evidence) -> Objections:
    """Find that the game counted cities of the human's which its log does not account for."""
    log = evidence.log
    changes = Counter(
        entry.turn for entry in (*log.of_kind[Kind.CITY_FOUNDED], *log.of_kind[Kind.CITY_CAPTURED])
    )
    for summary in log.of_kind[Kind.SUMMARY]:
        # The game's count can lag by a turn.
        if abs(summary.fields.cities - summary.humans_cities) > changes[summary.turn - 1]:
            yield (
                f"history.{summary.number}",
                f"In {evidence.date(summary.turn)} the game counted "
                f"{pluralize(summary.fields.cities, 'city')} for the human, but the foundings and "
                f"captures in its log come to {summary.humans_cities}.",
            )


@RULES.impossible(Need.WHOLE_LOG)
def wonder_log(evidence: Evidence) -> Objections:
    """Find wonders that the log and the list of wonders disagree on."""
    sites = evidence.save.wonders
    logged = Counter(entry.fields.wonder for entry in evidence.log.of_kind[Kind.WONDER])
    built = Counter(wonder for wonder in tables.WONDERS if sites[wonder] != tables.NONE)
    for wonder in built - logged:
        yield (
            f"wonders.{wonder}",
            f"The wonder {_name(wonder)} counts as built, "
            "but the game's log has nobody building it.",
            [wonder],
        )
    for wonder in logged - built:
        yield (
            "history",
            f"The game's log has a building of {_name(wonder)} "
            "that its list of wonders does not have.",
            [wonder],
        )


@RULES.impossible(Need.STEADY)
def wonder_moved(evidence: Evidence) -> Objections:
    """Find wonders that stand in a city where they cannot have been built."""
    save, human = evidence.save, evidence.game.human
    for entry in evidence.log.of_kind[Kind.WONDER]:
        wonder, builder = entry.fields.wonder, entry.fields.civ
        city = save.cities.get(save.wonders[wonder]) if wonder in tables.WONDERS else None
        if city is None or city.position not in evidence.log.cities:
            continue
        logged = evidence.log.cities[city.position]
        holder = logged.holder_at(entry)
        facts = (
            f"The wonder {_name(wonder)} stands in {city.title}. By the game's log, the "
            f"{save.civs.title_of(builder)} built it in {evidence.date(entry.turn)}"
        )
        if logged.founding.number > entry.number:
            yield f"wonders.{wonder}", f"{facts}, before that city was founded."
        elif (builder == human) != (holder == human):
            yield (
                f"wonders.{wonder}",
                f"{facts}, when the {save.civs.title_of(holder)} held the city.",
            )


@RULES.impossible()
def spaceship_early(evidence: Evidence) -> Objections:
    """Find spaceships from before the space race."""
    if evidence.save.wonders[Wonder.APOLLO_PROGRAM] != tables.NONE:
        return
    for civ in evidence.save.civs.nations:
        if any(part != tables.NO_PART for row in civ.spaceship for part in row):
            yield (
                f"civs.{civ.slot}.spaceship",
                f"The {civ.title} have parts of a spaceship, "
                "but nobody has built the Apollo Program.",
            )


def _name(wonder: int) -> str:
    return tables.WONDERS.get(wonder, f"number {wonder}")
