"""The table of the larger edits. A new one needs a function here, with its row above it."""

from collections.abc import Sequence
from typing import Annotated

from civtools.common.errors import CivError
from civtools.common.naming import as_integer, unknown_name
from civtools.common.wording import pluralize
from civtools.editing import brushes, cities, citizens, civs, tiles, units
from civtools.editing.registry import (
    AdvanceName,
    CityName,
    CityOrCivName,
    CivName,
    Takes,
    TilePlace,
    TribeName,
    UnitSlot,
    UnitTypeName,
    VerbTable,
)
from civtools.editing.session import Edited, Session, checked_name
from civtools.model.lookup import civ_or_city
from civtools.model.names import Named, number_of
from civtools.model.save import Civ
from civtools.save import SaveLike

EDITS = VerbTable()


@EDITS.row("city", example="Sparta Romans")
def give_city(session: Session, city: CityName, civ: CivName) -> None:
    """Give a city, with its land and the units in it, to another civ."""
    cities.give_city(session.city(city), session.save.civs[civ])


@EDITS.row("city", example="Sparta")
def move_palace(session: Session, city: CityName) -> None:
    """Make a city its owner's only capital."""
    cities.move_palace(session.city(city))


@EDITS.row("tile", example="Romans 21,18 --size 3")
def found_city(
    session: Session,
    civ: CivName,
    place: TilePlace,
    *,
    size: Annotated[int, Takes("number", "How many citizens it has.")] = 1,
    name: Annotated[str | None, Takes("text", "Without one, it takes its tribe's next.")] = None,
    buildings: Annotated[str, Takes("text", "What it has, as in Temple,Barracks.")] = "",
) -> None:
    """Found a city, as Settlers would."""
    city = cities.found_city(session.save.civs[civ], session.tile(place), size)
    if name is not None:
        cities.rename_city(city, checked_name(name))
    for word in filter(str.strip, buildings.split(",")):
        cities.add_building(city, number_of(session.save, "building", word.strip()))


@EDITS.row("city", example="Ostia 10,21", button="Move…")
def move_city(session: Session, city: CityName, place: TilePlace) -> None:
    """Move a city, with the units in it."""
    cities.move_city(session.city(city), session.tile(place))


@EDITS.row("city", example="Ostia", button="Remove")
def remove_city(session: Session, city: CityName) -> None:
    """Take a city off the map. The units that it supports move home to the nearest one."""
    cities.remove_city(session.city(city))


@EDITS.row("city", example="Rome")
def finish(session: Session, city: CityName) -> None:
    """Complete what a city is building, at once."""
    session.remark(cities.finish_product(session.city(city)))


@EDITS.row("city", example="Romans")
def calm(session: Session, subject: CityOrCivName) -> None:
    """End the disorder in a city, or in all of a civ's, with the fewest entertainers."""
    found = subject
    if isinstance(subject, str) and as_integer(subject) is None:
        found = civ_or_city(session.save, subject)
    if isinstance(found, Civ):
        session.remark(citizens.calm(session.save.civs[found].cities))
    else:
        session.remark(citizens.calm([session.city(found)]))


@EDITS.row("city", example="Rome 19,20 --off")
def work(
    session: Session,
    city: CityName,
    place: TilePlace,
    *,
    off: Annotated[bool, Takes("flag", "Take the citizen off it, as an entertainer.")] = False,
) -> None:
    """Put a citizen on one of a city's tiles: a specialist, or else the poorest tile's worker."""
    session.remark(citizens.set_worked(session.city(city), session.tile(place).position, not off))


@EDITS.row("civ", example="Romans Gunpowder")
def grant(session: Session, civ: CivName, advance: AdvanceName) -> None:
    """Give a civ an advance, with all its prerequisites."""
    save = session.save
    session.remark(
        civs.grant_with_prerequisites(save.civs[civ], number_of(save, "advance", advance))
    )


@EDITS.row("tile", example="Romans Legion 21,20")
def add_unit(
    session: Session,
    civ: CivName,
    unit_type: UnitTypeName,
    place: TilePlace,
    *,
    count: Annotated[int, Takes("number", "How many there are.")] = 1,
    veteran: Annotated[bool, Takes("flag", "Make them veterans.")] = False,
) -> None:
    """Put a new unit on the map, or several."""
    if count < 1:
        raise CivError(f"the count is at least 1, not {count}", "bad-value")
    type_id = session.save.unit_types[unit_type].slot
    for _ in range(count):
        unit = units.add_unit(session.save.civs[civ], type_id, session.tile(place))
        unit.veteran = bool(veteran)


@EDITS.row("civ", example="Romans")
def upgrade(session: Session, civ: CivName = "human") -> None:
    """Turn each of a civ's units into the best of its kind that the civ can build."""
    session.remark(units.upgrade_units(session.save.civs[civ]))


@EDITS.row("unit", example="Romans 0 21,20", button="Move…")
def move_unit(session: Session, civ: CivName, unit: UnitSlot, place: TilePlace) -> None:
    """Move a unit. A ship takes its cargo along."""
    units.move_unit(session.unit(civ, unit), session.tile(place))


@EDITS.row("unit", example="Romans 0", button="Remove")
def remove_unit(session: Session, civ: CivName, unit: UnitSlot) -> None:
    """Remove a unit, with the cargo that it leaves without a ship."""
    units.remove_unit(session.unit(civ, unit))


@EDITS.row("tile", example="Mongols 60,36")
def add_civ(session: Session, tribe: TribeName, place: TilePlace) -> None:
    """Start a tribe with Settlers in its own slot, which must be free."""
    civs.add_civ(session.save, number_of(session.save, "tribe", tribe), session.tile(place))


@EDITS.row("civ", example="Egyptians --heir Romans")
def free_slot(
    session: Session,
    civ: CivName,
    heir: Annotated[
        Named, Takes("civ", "Who gets its cities. Without one, they are removed.")
    ] = None,
) -> None:
    """Take a civ out of the game, which frees its slot for rebels. Its cities go to the heir."""
    slots = session.save.civs
    if heir is None:
        civs.free_slot(slots[civ])
    else:
        civs.free_slot(slots[civ], slots[heir])


@EDITS.row("civ", example="Greeks --redraw")
def seat_human(
    session: Session,
    civ: CivName,
    *,
    redraw: Annotated[
        bool, Takes("flag", "Also redraw the minimap and the works last seen.")
    ] = False,
) -> None:
    """Let the human play another civ, or the barbarians."""
    session.remark(civs.seat_human(session.save.civs[civ]))
    if redraw:
        tiles.redraw_view(session.save)


@EDITS.row("civ", button="Complete a spaceship")
def complete_spaceship(session: Session, civ: CivName = "human") -> None:
    """Give a civ a spaceship with all its modules and components, ready to launch."""
    session.remark(civs.complete_spaceship(session.save.civs[civ]))


@EDITS.row("game", button="Reveal the map")
def reveal_map(session: Session, civ: CivName = "human") -> None:
    """Show a civ the whole world."""
    viewer = session.save.civs[civ]
    for tile in session.save.tiles:
        tiles.set_explored(tile, viewer, True)


@EDITS.row("game")
def redraw_view(session: Session) -> None:
    """Show the human what their civ has explored, as it is now, and nothing else."""
    tiles.redraw_view(session.save)


@EDITS.row("game", button="Survey the world")
def survey(session: Session) -> None:
    """Number the continents and score the city sites of the whole world, as a new game does."""
    session.survey(everything=True)


@EDITS.row("game")
def clean_pollution(session: Session) -> None:
    """Take the pollution off every tile."""
    polluted = session.save.tiles.flagged("works2", "pollution")
    for place in polluted:
        tiles.set_work(session.tile(place), "pollution", False)
    session.remark([f"Cleaned {pluralize(len(polluted), 'tile')}."])


@EDITS.row("tile", example="10,15 14,19 36,30")
def copy_land(session: Session, first: TilePlace, last: TilePlace, to: TilePlace) -> None:
    """Copy the terrain and the works between two corners. The third tile is the new northwest."""
    corners = (session.tile(place).position for place in (first, last, to))
    brushes.copy_land(session, *corners)


@EDITS.row("tile", example="19,6")
def add_hut(session: Session, place: TilePlace) -> None:
    """Put a hut on one of the tiles where the map's seed allows one."""
    tiles.set_hut(session.tile(place), True)


@EDITS.row("tile", example="19,6")
def remove_hut(session: Session, place: TilePlace) -> None:
    """Take a hut away."""
    tile = session.tile(place)
    if not tile.hut:
        raise CivError(f"there is no hut at {tile.position}")
    tiles.set_hut(tile, False)


def edit(save: SaveLike, verb: str, values: Sequence[object]) -> Edited:
    """Make the edit of a verb on a copy of the save, with its arguments' values in their order."""
    if verb not in EDITS:
        raise unknown_name("edit", verb, EDITS)
    return EDITS[verb].run(save, values)
