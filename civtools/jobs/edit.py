"""`edit`: the larger edits, one call each. None changes the save that it is given."""

from civtools.common.errors import CivError
from civtools.editing import cities, civs, tiles, units
from civtools.editing.session import Edited, checked_name, editing
from civtools.model.geometry import Where
from civtools.model.loading import SaveLike
from civtools.model.names import Named, number_of


def give_city(save: SaveLike, city: Named, civ: Named) -> Edited:
    """Give a city, with its land and the units in it, to another civ."""
    with editing(save) as session:
        cities.give_city(session.city(city), session.save.civs[civ])
        return session.finish()


def move_palace(save: SaveLike, city: Named) -> Edited:
    """Make a city its owner's only capital."""
    with editing(save) as session:
        cities.move_palace(session.city(city))
        return session.finish()


def add_unit(save: SaveLike, civ: Named, unit_type: Named, place: Where) -> Edited:
    """Put a new unit on the map."""
    with editing(save) as session:
        type_id = session.save.unit_types[unit_type].slot
        units.add_unit(session.save.civs[civ], type_id, session.tile(place))
        return session.finish()


def move_unit(save: SaveLike, civ: Named, unit: Named, place: Where) -> Edited:
    """Move a unit. A ship takes its cargo along."""
    with editing(save) as session:
        units.move_unit(session.unit(civ, unit), session.tile(place))
        return session.finish()


def remove_unit(save: SaveLike, civ: Named, unit: Named) -> Edited:
    """Remove a unit, with the cargo that it leaves without a ship."""
    with editing(save) as session:
        units.remove_unit(session.unit(civ, unit))
        return session.finish()


def reveal_map(save: SaveLike, civ: Named = "human") -> Edited:
    """Show a civ the whole world."""
    with editing(save) as session:
        viewer = session.save.civs[civ]
        for tile in session.save.tiles:
            tiles.set_explored(tile, viewer, True)
        return session.finish()


def free_slot(save: SaveLike, civ: Named, heir: Named = None) -> Edited:
    """Take a civ out of the game. Its cities go to `heir`; with none, they are removed."""
    with editing(save) as session:
        slots = session.save.civs
        civs.free_slot(slots[civ], None if heir is None else slots[heir])
        return session.finish()


def seat_human(save: SaveLike, civ: Named, *, redraw: bool = False) -> Edited:
    """Let the human play another civ. `redraw` also does what `redraw_view` does."""
    with editing(save) as session:
        session.remark(civs.seat_human(session.save.civs[civ]))
        if redraw:
            tiles.redraw_view(session.save)
        return session.finish()


def redraw_view(save: SaveLike) -> Edited:
    """Show the human what their civ has explored, as it is now, and nothing else."""
    with editing(save) as session:
        tiles.redraw_view(session.save)
        return session.finish()


def survey(save: SaveLike) -> Edited:
    """Number the continents and score the city sites of the whole world, as a new game does."""
    with editing(save) as session:
        session.survey(everything=True)
        return session.finish()


def found_city(
    save: SaveLike, civ: Named, place: Where, *, size: int = 1, name: str | None = None
) -> Edited:
    """Found a city as the game does. Without a name, it takes its tribe's next."""
    with editing(save) as session:
        city = cities.found_city(session.save.civs[civ], session.tile(place), size)
        if name is not None:
            cities.rename_city(city, checked_name(name))
        return session.finish()


def move_city(save: SaveLike, city: Named, place: Where) -> Edited:
    """Move a city, with the units in it."""
    with editing(save) as session:
        cities.move_city(session.city(city), session.tile(place))
        return session.finish()


def remove_city(save: SaveLike, city: Named) -> Edited:
    """Take a city off the map. The units that it supports move home to the nearest one."""
    with editing(save) as session:
        cities.remove_city(session.city(city))
        return session.finish()


def add_civ(save: SaveLike, tribe: str | int, place: Where) -> Edited:
    """Start a tribe in its slot, which must be free, with Settlers."""
    with editing(save) as session:
        civs.add_civ(session.save, number_of(session.save, "tribe", tribe), session.tile(place))
        return session.finish()


def add_hut(save: SaveLike, place: Where) -> Edited:
    """Put a hut on one of the tiles where the map's seed allows one."""
    with editing(save) as session:
        tiles.set_hut(session.tile(place), True)
        return session.finish()


def remove_hut(save: SaveLike, place: Where) -> Edited:
    """Take a hut away."""
    with editing(save) as session:
        if not (tile := session.tile(place)).hut:
            raise CivError(f"there is no hut at {tile.position}")
        tiles.set_hut(tile, False)
        return session.finish()


def complete_spaceship(save: SaveLike, civ: Named = "human") -> Edited:
    """Give a civ a spaceship with all its modules and components, ready to launch."""
    with editing(save) as session:
        session.remark(civs.complete_spaceship(session.save.civs[civ]))
        return session.finish()
