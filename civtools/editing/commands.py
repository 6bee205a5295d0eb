"""The larger edits. To add one, write a function here and decorate it with `@edit_command`.

The function returns a summary of what it did, and marks the fields that the summary covers as
requested. Other changes are reported as side effects. Its docstring is the command's help.
"""

from collections.abc import Sequence
from typing import Annotated

from civtools.common.errors import CivError
from civtools.common.name_match import as_integer, unknown_name
from civtools.common.wording import join_and, join_some, pluralize
from civtools.editing import brushes, cities, citizens, civs, tiles, units
from civtools.editing.losses import describe_lost_cities, describe_lost_huts
from civtools.editing.registry import (
    AdvanceNames,
    Argument,
    CityName,
    CityNames,
    CityOrCivNames,
    CivName,
    EditRegistry,
    TilePlace,
    TribeName,
    UnitSlot,
    UnitTypeName,
)
from civtools.editing.session import Edited, Session, validate_name
from civtools.model.ids import Building
from civtools.model.lookup import civ_or_city
from civtools.model.names import Named, Names, number_of
from civtools.model.save import City, Civ
from civtools.model.stock_units import modified_fields
from civtools.save import SaveLike

EDITS = EditRegistry()
edit_command = EDITS.register


def _each(session: Session, value_type: str, given: Named | Sequence[Named]) -> list[Named]:
    """Return one or several names as a list. A text can also list names with commas."""
    vocabulary = Names(session.save)[value_type]
    names: list[Named] = []
    for each in [given] if isinstance(given, str) or not isinstance(given, Sequence) else given:
        if isinstance(each, str) and not vocabulary.knows(each):
            names += [word.strip() for word in each.split(",") if word.strip()] or [each]
        else:
            names.append(each)
    if not names:
        raise CivError(f"name at least one {vocabulary.noun}", "bad-argument")
    return names


def _cities(session: Session, given: Named | Sequence[Named]) -> list[City]:
    return list(dict.fromkeys(map(session.city, _each(session, "city", given))))


@edit_command("city", example="Sparta Romans")
def give_city(session: Session, city: CityNames, civ: CivName) -> str:
    """Give one or more cities to another civ.

    A city's land and the units in it change owner too.
    """
    given, heir = _cities(session, city), session.save.civs[civ]
    for each in given:
        cities.give_city(each, heir)
        session.mark_requested("cities", each.slot, "owner")
    return f"Gave {join_and(each.title for each in given)} to the {heir.title}."


@edit_command("city", example="Sparta")
def move_palace(session: Session, city: CityName) -> str:
    """Make a city its owner's only capital."""
    capital = session.city(city)
    cities.move_palace(capital)
    for each in session.save.cities:
        session.mark_requested("cities", each.slot, "buildings", Building.PALACE)
    session.mark_requested("civs", capital.owner, "start_x")
    return f"Moved the Palace to {capital.title}."


@edit_command("tile", example="Romans 21,18 --size 3")
def found_city(
    session: Session,
    civ: CivName,
    place: TilePlace,
    *,
    size: Annotated[int, Argument("number", "The number of citizens.")] = 1,
    name: Annotated[str | None, Argument("text", "Its name. Default: the tribe's next.")] = None,
    buildings: Annotated[str, Argument("text", "Its buildings, such as Temple,Barracks.")] = "",
) -> str:
    """Found a city, as Settlers would."""
    owner = session.save.civs[civ]
    chosen = None if name is None else validate_name(name)
    city = cities.found_city(owner, session.tile(place), size, chosen)
    for word in filter(str.strip, buildings.split(",")):
        cities.add_building(city, number_of(session.save, "building", word.strip()))
    session.mark_requested("cities", city.slot)
    session.mark_requested("city_names")
    return f"Founded {city.title} (size {city.size}) at {city.position} for the {owner.title}."


@edit_command("city", example="Ostia 10,21", button="Move…")
def move_city(session: Session, city: CityName, place: TilePlace) -> str:
    """Move a city, with the units in it."""
    moved = session.city(city)
    origin = moved.position
    cities.move_city(moved, session.tile(place))
    session.mark_requested("cities", moved.slot)
    return f"Moved {moved.title} from {origin} to {moved.position}."


@edit_command("city", example="Ostia", button="Remove")
def remove_city(session: Session, city: CityNames) -> str:
    """Remove one or more cities from the map.

    The nearest city becomes the home of the units that a city supported.
    """
    removed = _cities(session, city)
    summary = describe_lost_cities(
        [each.title for each in sorted(removed, key=lambda each: each.slot)]
    )
    for each in removed:
        cities.remove_city(each)
        session.mark_requested("cities", each.slot)
    return summary


@edit_command("city", example="Rome")
def finish(session: Session, city: CityNames) -> str:
    """Complete what one or more cities are building."""
    builders = _cities(session, city)
    products = [builder.production for builder in builders]
    for each in session.save.cities:
        session.mark_requested("cities", each.slot, "production")
    summaries = []
    for builder, product in zip(builders, products, strict=True):
        if builder.production != product:
            raise CivError(f"{builder.title} is building a wonder that another city has finished")
        session.mark_requested("cities", builder.slot, "buildings")
        session.mark_requested("civs", builder.owner, "units")
        summaries.append(session.report(cities.finish_product(builder)))
    return (
        summaries[0]
        if len(builders) == 1
        else f"Completed the production of {pluralize(len(builders), 'city')}."
    )


@edit_command("city", example="Romans")
def calm(session: Session, subject: CityOrCivNames) -> str:
    """End civil disorder with the fewest entertainers.

    Name one or more cities, or a civ for all of its cities.
    """
    chosen: list[City] = []
    for each in _each(session, "city", subject):
        if isinstance(each, str) and as_integer(each) is None:
            each = civ_or_city(session.save, each)
        chosen += session.save.civs[each].cities if isinstance(each, Civ) else [session.city(each)]
    return session.report(citizens.calm(list(dict.fromkeys(chosen))))


@edit_command("city", example="Rome 19,20 --off")
def work(
    session: Session,
    city: CityName,
    place: TilePlace,
    *,
    off: Annotated[bool, Argument("flag", "Make the tile's worker an entertainer.")] = False,
) -> str:
    """Put a citizen to work on one of a city's tiles.

    This takes a specialist if the city has one, and otherwise the worker of its poorest tile.
    """
    remarks = citizens.set_worked(session.city(city), session.tile(place).position, not off)
    return session.report(remarks)


@edit_command("civ", example="Romans Gunpowder")
def grant(session: Session, civ: CivName, advance: AdvanceNames) -> str:
    """Give a civ one or more advances and all their prerequisites."""
    recipient = session.save.civs[civ]
    numbers = [
        number_of(session.save, "advance", each) for each in _each(session, "advance", advance)
    ]
    session.mark_requested("civs", recipient.slot, "advances")
    return session.report(civs.grant_with_prerequisites(recipient, numbers))


@edit_command("tile", example="Romans Legion 21,20")
def add_unit(
    session: Session,
    civ: CivName,
    unit_type: UnitTypeName,
    place: TilePlace,
    *,
    count: Annotated[int, Argument("number", "The number of units.")] = 1,
    veteran: Annotated[bool, Argument("flag", "Make them veterans.")] = False,
) -> str:
    """Add one or more units to the map."""
    if count < 1:
        raise CivError(f"the count must be at least 1, not {count}", "bad-value")
    type_id = session.save.unit_types[unit_type].slot
    owner, tile = session.save.civs[civ], session.tile(place)
    for _ in range(count):
        unit = units.add_unit(owner, type_id, tile)
        unit.veteran = bool(veteran)
        session.mark_requested("civs", owner.slot, "units", unit.slot)
    kind = f"veteran {unit.title}" if veteran else unit.title
    return f"Added {count} {kind} at {tile.position} for the {owner.title}."


@edit_command("civ", example="Romans")
def upgrade(session: Session, civ: CivName = "human") -> str:
    """Upgrade a civ's units to the best it can build."""
    owner = session.save.civs[civ]
    for unit in owner.units:
        session.mark_requested("civs", owner.slot, "units", unit.slot)
    for city in owner.cities:
        session.mark_requested("cities", city.slot, "garrison")
    return session.report(units.upgrade_units(owner))


@edit_command("unit", example="Romans 0 21,20", button="Move…")
def move_unit(session: Session, civ: CivName, unit: UnitSlot, place: TilePlace) -> str:
    """Move a unit, with any cargo."""
    moved = session.unit(civ, unit)
    origin = moved.position
    session.remark(units.move_unit(moved, session.tile(place)))
    session.mark_requested("civs", moved.civ.slot, "units", moved.slot)
    return f"Moved the {moved.civ.possessive} {moved.title} from {origin} to {moved.position}."


@edit_command("unit", example="Romans 0", button="Remove")
def remove_unit(session: Session, civ: CivName, unit: UnitSlot) -> str:
    """Remove a unit, and any cargo left without a ship."""
    removed = session.unit(civ, unit)
    summary = f"Removed the {removed.civ.possessive} {removed.title} at {removed.position}."
    session.remark(units.remove_unit(removed))
    session.mark_requested("civs", removed.civ.slot, "units", removed.slot)
    return summary


@edit_command("tile", example="Mongols 60,36")
def add_civ(session: Session, tribe: TribeName, place: TilePlace) -> str:
    """Add a new civ with one unit of Settlers.

    The tribe's own slot must be free.
    """
    number, tile = number_of(session.save, "tribe", tribe), session.tile(place)
    civ = civs.add_civ(session.save, number, tile)
    session.mark_requested("civs", civ.slot)
    session.mark_requested("game", "active_mask", civ.slot)
    return f"Added the {civ.title} in slot {civ.slot}, with Settlers at {tile.position}."


@edit_command("civ", example="Egyptians --heir Romans")
def free_slot(
    session: Session,
    civ: CivName,
    heir: Annotated[Named, Argument("civ", "The civ that gets its cities.")] = None,
) -> str:
    """Remove a civ, which frees its slot for rebels.

    Its cities are removed too, unless an heir is named.
    """
    removed = session.save.civs[civ]
    civs.free_slot(removed, None if heir is None else session.save.civs[heir])
    session.mark_requested("civs", removed.slot)
    session.mark_requested("game", "active_mask", removed.slot)
    for other in session.save.civs:
        session.mark_requested("civs", other.slot, "diplomacy", removed.slot)
    return f"Freed slot {removed.slot}."


@edit_command("civ", example="Greeks --redraw")
def seat_human(
    session: Session,
    civ: CivName,
    *,
    redraw: Annotated[
        bool, Argument("flag", "Also redraw the minimap and the improvements last seen.")
    ] = False,
) -> str:
    """Play as another civ, or as the barbarians."""
    chosen = session.save.civs[civ]
    session.remark(civs.seat_human(chosen))
    if redraw:
        tiles.redraw_view(session.save)
    session.mark_requested("game", "human")
    return f"You now play the {chosen.title}."


@edit_command("civ", button="Complete a spaceship")
def complete_spaceship(session: Session, civ: CivName = "human") -> str:
    """Give a civ a complete spaceship, ready to launch."""
    owner = session.save.civs[civ]
    session.remark(civs.complete_spaceship(owner))
    return f"Completed the {owner.possessive} spaceship."


@edit_command("game", button="Reveal the map")
def reveal_map(session: Session, civ: CivName = "human") -> str:
    """Reveal the whole map to a civ."""
    viewer = session.save.civs[civ]
    for tile in session.save.tiles:
        tiles.set_explored(tile, viewer, True)
    return f"Revealed the whole map to the {viewer.title}."


@edit_command("game")
def redraw_view(session: Session) -> str:
    """Refresh your view of the map.

    Tiles that your civ has explored are shown as they are now, and all others are hidden.
    """
    tiles.redraw_view(session.save)
    return "Redrew your view of the map."


@edit_command("game", button="Survey the world")
def survey(session: Session) -> str:
    """Renumber the continents and rescore city sites.

    This surveys the whole world, as a new game does.
    """
    session.survey(everything=True)
    return "Renumbered the continents and rescored the city sites."


@edit_command("game", button="Reset the unit types")
def reset_unit_types(
    session: Session,
    *,
    keep_names: Annotated[bool, Argument("flag", "Keep the names of the unit types.")] = False,
) -> str:
    """Restore the standard values of all unit types.

    A translated edition always keeps its names.
    """
    # As when a patch sets these fields, the cached counters stay as they are.
    session.adjust_counters()
    session.mark_requested("unit_types")
    restored = []
    for unit_type in session.save.unit_types:
        standard = modified_fields(unit_type)
        if keep_names:
            standard.pop("name", None)
        for field, value in standard.items():
            setattr(unit_type, field, value)
        if "domain" in standard:
            units.refit_units(session.save, unit_type.slot)
        if standard:
            restored.append(unit_type.name)
    if not restored:
        return session.report(["The unit types already have the standard values."])
    return f"Restored the standard values of {join_some(restored)}."


@edit_command("game")
def clean_pollution(session: Session) -> str:
    """Remove the pollution from every tile."""
    polluted = session.save.tiles.flagged("works2", "pollution")
    for place in polluted:
        tiles.set_improvement(session.tile(place), "pollution", False)
    if not polluted:
        return session.report(["There is no pollution to clean."])
    return session.report([f"Cleaned {pluralize(len(polluted), 'tile')}."])


@edit_command("tile", example="10,15 14,19 36,30")
def copy_land(session: Session, first: TilePlace, last: TilePlace, to: TilePlace) -> str:
    """Copy a rectangle of terrain and improvements.

    The first two tiles are its corners. The third is the northwest corner of the copy.
    """
    start, end, goal = (session.tile(place).position for place in (first, last, to))
    brushes.copy_land(session, start, end, goal)
    return f"Copied the land between {start} and {end} to {goal}."


@edit_command("tile", example="19,6")
def add_hut(session: Session, place: TilePlace) -> str:
    """Add a hut where the map's seed allows one."""
    tile = session.tile(place)
    tiles.set_hut(tile, True)
    return f"Added a hut at {tile.position}."


@edit_command("tile", example="19,6")
def remove_hut(session: Session, place: TilePlace) -> str:
    """Remove a hut."""
    tile = session.tile(place)
    if not tile.hut:
        raise CivError(f"there is no hut at {tile.position}")
    tiles.set_hut(tile, False)
    return describe_lost_huts([tile.position])


def edit(save: SaveLike, name: str, values: Sequence[object]) -> Edited:
    """Run the named edit on a copy of a save. `values` are its arguments, in order."""
    if name not in EDITS:
        raise unknown_name("edit", name, EDITS)
    return EDITS[name].run(save, values)
