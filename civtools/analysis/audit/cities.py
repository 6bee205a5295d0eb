"""Audit rules for cities, wonders and spaceships."""

from collections import Counter
from collections.abc import Iterator

from civformats.history import Kind
from civtools.analysis.audit.context import AuditContext
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Advance, Building, UnitId, Wonder
from civtools.model.prerequisites import WONDER_NEEDS
from civtools.model.prices import PRICES
from civtools.model.save import City
from civtools.model.stock_units import STOCK_UNITS
from civtools.rules.economy.production import product_name, product_of
from civtools.rules.founding import NO_SITE

RULES = Rules[AuditContext]()
# Settlers can join a city up to this size, and no city grows beyond it without an Aqueduct.
_SIZE_WITHOUT_AQUEDUCT = 10


@RULES.impossible(Need.COMPLETE_LOG)
def city_log(context: AuditContext) -> Violations:
    """Find cities that were never founded, or that vanished without being destroyed."""
    save = context.save
    unclaimed = dict(context.log.cities)
    for city in save.cities:
        logged = unclaimed.get(city.position)
        if logged and logged.founding.fields.name_id == city.name_id:
            del unclaimed[city.position]
        else:
            yield (
                f"cities.{city.slot}",
                f"{city.title} is at {city.position}, "
                "but the event log does not record its founding there.",
                [city.position],
            )
    for place, logged in unclaimed.items():
        yield (
            f"history.{logged.founding.number}",
            f"The log says that {save.city_names[logged.founding.fields.name_id]} was founded at "
            f"{place} in {context.date(logged.founding.turn)} and never destroyed, "
            "but it is not there.",
        )


@RULES.impossible()
def city_site(context: AuditContext) -> Violations:
    """Find cities that are not where the game recorded their founding."""
    columns = context.game.city_site_x
    if NO_SITE not in columns:
        return
    for city in context.save.cities:
        column = columns[city.name_id]
        if column == city.x:
            continue
        record = f"recorded a city of that name in column {column}"
        if column == NO_SITE:
            record = "has never used that name"
        yield f"cities.{city.slot}.x", f"{city.title} is at {city.position}, but the game {record}."


@RULES.impossible(Need.NEVER_REBELS)
def city_holder(context: AuditContext) -> Violations:
    """Find cities that changed owner without a capture. A civil war does that to AI civs."""
    civs = context.save.civs
    for city, logged in context.logged_cities():
        if city.owner == logged.holder:
            continue
        concerns_human = context.game.human in (city.owner, logged.holder)
        # A civil war with no distant city hands the rebels an arbitrary one, even the player's.
        if city.owner != context.game.human and civs[city.owner].inherited_advances:
            concerns_human = False
        if concerns_human or not context.log.has_city_loss:
            yield (
                f"cities.{city.slot}.owner",
                f"{city.title} belongs to the {civs.title_of(city.owner)}, but the event log "
                f"says that the {civs.title_of(logged.holder)} never lost it.",
            )


@RULES.impossible(Need.COMPLETE_LOG)
def city_age(context: AuditContext) -> Violations:
    """Find cities that are too young for their size or their buildings."""
    for city, logged in context.logged_cities():
        age = context.game.turn - logged.founding.turn + 1
        founded = f"{city.title} was founded in turn {logged.founding.turn}"
        largest = _SIZE_WITHOUT_AQUEDUCT + 2 * age
        if city.size > largest:
            yield (
                f"cities.{city.slot}.size",
                f"{founded}, so by turn {context.game.turn} it can have at most "
                f"{largest} citizens. It has {city.size}.",
            )
        buildings = len(set(city.buildings) - {Building.PALACE})
        if buildings > age:
            yield (
                f"cities.{city.slot}.buildings",
                f"{founded}, and has {pluralize(buildings, 'building')} in turn "
                f"{context.game.turn}. A city can finish only one per turn.",
            )


@RULES.impossible(Need.NEVER_REBELS, Need.NO_LIBRARY_BUG)
def city_advance(context: AuditContext) -> Violations:
    """Find buildings, production and sizes for which the player lacks the advance."""
    human = context.human
    for city, logged in context.logged_cities():
        if logged.captures or not city.owner == logged.holder == human.slot:
            continue
        for fact, needed in _required_advances(city):
            if not human.knows(needed):
                yield (
                    f"cities.{city.slot}",
                    f"{city.title} {fact}, which requires {tables.ADVANCES[needed]}. "
                    f"The {human.title} do not know it, and no other civ ever owned the city.",
                    [(city.position, needed)],
                )


def _required_advances(city: City) -> Iterator[tuple[str, int]]:
    """Describe each feature of a city that requires an advance, and yield it with that advance."""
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


@RULES.impossible(Need.NEVER_REBELS)
def summary_log(context: AuditContext) -> Violations:
    """Find logged counts of the player's cities that the rest of the log contradicts."""
    log = context.log
    changes = Counter(
        entry.turn for entry in (*log.of_kind[Kind.CITY_FOUNDED], *log.of_kind[Kind.CITY_CAPTURED])
    )
    for summary in log.of_kind[Kind.SUMMARY]:
        # The game's count can lag by a turn.
        if abs(summary.fields.cities - summary.humans_cities) > changes[summary.turn - 1]:
            yield (
                f"history.{summary.number}",
                f"In {context.date(summary.turn)} the game counted "
                f"{pluralize(summary.fields.cities, 'city')} for the player, but the logged "
                f"foundings and captures add up to {summary.humans_cities}.",
            )


@RULES.impossible(Need.COMPLETE_LOG)
def wonder_log(context: AuditContext) -> Violations:
    """Find wonders on which the event log and the list of wonders disagree."""
    sites = context.save.wonders
    logged = Counter(entry.fields.wonder for entry in context.log.of_kind[Kind.WONDER])
    built = Counter(wonder for wonder in tables.WONDERS if sites[wonder] != tables.NONE)
    for wonder in built - logged:
        yield (
            f"wonders.{wonder}",
            f"The wonder {_name(wonder)} is marked as built, "
            "but the event log does not say who built it.",
            [wonder],
        )
    for wonder in logged - built:
        yield (
            "history",
            f"The event log says that {_name(wonder)} was built, "
            "but it is missing from the list of wonders.",
            [wonder],
        )


@RULES.impossible(Need.NEVER_REBELS)
def wonder_moved(context: AuditContext) -> Violations:
    """Find wonders in a city where they could not have been built."""
    save, human = context.save, context.game.human
    for entry in context.log.of_kind[Kind.WONDER]:
        wonder, builder = entry.fields.wonder, entry.fields.civ
        city = save.cities.get(save.wonders[wonder]) if wonder in tables.WONDERS else None
        if city is None or city.position not in context.log.cities:
            continue
        logged = context.log.cities[city.position]
        holder = logged.holder_at(entry)
        facts = (
            f"The wonder {_name(wonder)} is in {city.title}, but the event log says that the "
            f"{save.civs.title_of(builder)} built it in {context.date(entry.turn)}"
        )
        if logged.founding.number > entry.number:
            yield f"wonders.{wonder}", f"{facts}, before that city was founded."
        elif (builder == human) != (holder == human):
            yield (
                f"wonders.{wonder}",
                f"{facts}, when the {save.civs.title_of(holder)} owned the city.",
            )


@RULES.impossible()
def spaceship_early(context: AuditContext) -> Violations:
    """Find spaceship parts from before the Apollo Program."""
    if context.save.wonders[Wonder.APOLLO_PROGRAM] != tables.NONE:
        return
    for civ in context.save.civs.nations:
        if any(part != tables.NO_PART for row in civ.spaceship for part in row):
            yield (
                f"civs.{civ.slot}.spaceship",
                f"The {civ.title} have spaceship parts, but nobody has built the Apollo Program.",
            )


def _name(wonder: int) -> str:
    return tables.WONDERS.get(wonder, f"number {wonder}")
