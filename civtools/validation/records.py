"""Checks within the records of cities, civs and unit stacks."""

from collections.abc import Iterator

from civformats.history import Entry, Kind, slots_in
from civformats.sav_coding import VERSION_WITHOUT_MASK
from civformats.sve import UNIT_SLOTS
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Government
from civtools.model.prices import CENTRE
from civtools.model.save import City, Civ, SaveData, Unit
from civtools.model.spaceship import Spaceship
from civtools.model.tables import NONE
from civtools.rules.log import endings_by_slot
from civtools.rules.spawn import OTHER_TRIBE
from civtools.rules.stacks import is_valid_stack, stacks_of
from civtools.validation.finding import Finding

# Celebration, Settlers, an attack or a disaster change a city's size after its workers are placed.
_USUAL_SIZE_CHANGE = 2
_IMPOSSIBLE_SPECIALISTS = 32


def verify_names(save: SaveData) -> Iterator[Finding]:
    """Find cities that have the same name."""
    cities_by_name: dict[int, City] = {}
    for city in save.cities:
        if (first := cities_by_name.setdefault(city.name_id, city)) is not city:
            message = (
                f"The cities at {first.position} and {city.position} are both named {city.title}"
            )
            yield Finding("city-name", ("cities", city.slot, "name_id"), message)


def verify_citizens(save: SaveData) -> Iterator[Finding]:
    """Find cities whose workers and specialists do not add up to their size."""
    for city in save.cities:
        # With no workers at all, the game places them in the city's next turn.
        if city.size > 0 and city.workers.bits and (finding := _miscounted_citizens(city)):
            yield finding


def _miscounted_citizens(city: City) -> Finding | None:
    address = ("cities", city.slot, "workers")
    specialists = city.specialist_count
    works_own_tile = CENTRE in city.workers
    citizens = len(city.workers) - 1 + specialists
    surplus = citizens - city.size
    is_by_game = surplus == 0 or (abs(surplus) <= _USUAL_SIZE_CHANGE and works_own_tile)
    if works_own_tile and surplus == 0:
        return None
    if works_own_tile and specialists < _IMPOSSIBLE_SPECIALISTS and _was_captured_this_turn(city):
        return None
    if specialists > city.size:
        message = f"{city.title} has size {city.size}, but {pluralize(specialists, 'specialist')}"
        finding = Finding("city-specialists", address, message)
        if specialists >= _IMPOSSIBLE_SPECIALISTS:
            finding = finding._replace(grade="error")
    elif not works_own_tile:
        finding = Finding("city-workers", address, f"{city.title} does not work its own tile")
    else:
        message = f"{city.title} has size {city.size}, but {citizens} workers and specialists"
        finding = Finding("city-workers", address, message)
    return finding.by_game_if(is_by_game)


def _was_captured_this_turn(city: City) -> bool:
    return any(
        entry.kind is Kind.CITY_CAPTURED
        and entry.turn == city.save.game.turn
        and entry.fields().name_id == city.name_id
        for entry in city.save.history
    )


def verify_nations(save: SaveData) -> Iterator[Finding]:
    """Find civs with invalid rates, tribe, log entries or spaceship."""
    endings = endings_by_slot(save)
    for civ in save.civs.nations:
        yield from _verify_slot_history(civ, endings[civ.slot])
        if civ.active:
            yield from _verify_living(civ)
            yield from _verify_spaceship(civ)


def _verify_living(civ: Civ) -> Iterator[Finding]:
    if min(civ.tax_rate, civ.science_rate, civ.luxury_rate) < 0 and not _has_just_reset_tax(civ):
        rates = f"{10 * civ.tax_rate}% tax and {10 * civ.science_rate}% science"
        message = f"The {civ.title} have invalid rates: {rates}"
        yield Finding("civ-rates", ("civs", civ.slot, "tax_rate"), message)
    if civ.population == -1:
        message = f"The {civ.possessive} population is -1, so capturing their city crashes the game"
        yield Finding("fatal-population", ("civs", civ.slot, "population"), message)


def _has_just_reset_tax(civ: Civ) -> bool:
    """Return whether the AI has just reset its tax rate, which it does every 8 turns.

    It sets both rates again one turn later.
    """
    is_early_government = civ.government in (Government.ANARCHY, Government.DESPOTISM)
    return not civ.is_human and is_early_government and (civ.tax_rate, civ.science_rate) == (4, 7)


def _verify_slot_history(civ: Civ, endings: list[Entry]) -> Iterator[Finding]:
    is_second = (civ.tribe > OTHER_TRIBE) != (civ.slot in civ.save.game.tribe_mask)
    # Rebels change a slot's tribe with no entry in the log, and do not update the mask.
    is_first_life = civ.active and not endings and civ.tribe in (civ.slot, civ.slot + OTHER_TRIBE)
    has_mask = not civ.save.is_windows or civ.save.read("version") != VERSION_WITHOUT_MASK
    if is_first_life and is_second and has_mask and not civ.inherited_advances:
        first = tables.TRIBES[civ.tribe ^ OTHER_TRIBE].name
        message = (
            f"The {civ.title} are in slot {civ.slot}, but tribe_mask assigns it to the {first}"
        )
        yield Finding("tribe-mask", ("game", "tribe_mask", civ.slot), message)
    # A respawn is not logged. If the new civ loses its Settlers, the barbarians are credited.
    if len(endings) > 1 and endings[-1].fields().destroyer != tables.BARBARIANS:
        earlier, last = endings[-2:]
        is_unexplained = earlier.turn == last.turn or len(endings) > 1 + (civ.active or is_second)
        between = (entry for entry in civ.save.history if earlier.end <= entry.offset < last.offset)
        if is_unexplained and not any(civ.slot in slots_in(entry) for entry in between):
            turns = f"in turn {earlier.turn} and again in turn {last.turn}"
            message = f"The event log says that the {civ.title} were destroyed {turns}"
            address = ("history", civ.save.history.index(last))
            yield Finding("destroyed-twice", address, message)


def _verify_spaceship(civ: Civ) -> Iterator[Finding]:
    if f"launched_{civ.slot}" not in civ.save.game.spaceship_flags:
        return
    if not Spaceship.of(civ).has_parts:
        message = f"The {civ.title} have launched a spaceship that has no parts"
        yield Finding("spaceship-empty", ("civs", civ.slot, "spaceship"), message)


def verify_stacks(save: SaveData) -> Iterator[Finding]:
    """Find stacks whose units do not form one circular linked list."""
    for civ in save.civs:
        stacks = stacks_of(civ)
        places = {unit.slot: position for position, units in stacks.items() for unit in units}
        for units in stacks.values():
            if not is_valid_stack(units):
                yield _describe(units, places)


def _describe(stack: list[Unit], places: dict[int, Position]) -> Finding:
    civ, position = stack[0].civ, stack[0].position
    strays = [unit for unit in stack if places.get(unit.next, position) != position]
    if strays:
        code, culprit = "ring-mixed", strays[0]
        problem = f"links to unit {culprit.next} at {places[culprit.next]}"
    else:
        code, culprit = "ring-broken", stack[0]
        problem = "has broken links: " + ", ".join(f"{unit.slot} -> {unit.next}" for unit in stack)
    message = f"The {civ.possessive} unit stack at {position} {problem}"
    if any(map(_leads_into_a_loop, stack)):
        message += ". The links form an endless loop, which can hang the game"
    finding = Finding(code, ("civs", civ.slot, "units", culprit.slot, "next"), message)
    return finding.by_game_if(_is_several_cycles(stack))


def _is_several_cycles(stack: list[Unit]) -> bool:
    """Return whether each unit is either unlinked, or in a closed cycle within the stack."""
    links = {unit.slot: unit.next for unit in stack if unit.next != NONE}
    has_self_link = any(slot == target for slot, target in links.items())
    return sorted(links) == sorted(links.values()) and not has_self_link


def _leads_into_a_loop(first: Unit) -> bool:
    """Return whether the links from a unit, free slots included, loop without returning to it."""
    units = first.civ.units
    visited = set()
    slot = first.next
    while 0 <= slot < UNIT_SLOTS and slot != first.slot:
        if slot in visited:
            return True
        visited.add(slot)
        slot = units[slot].next
    return False
