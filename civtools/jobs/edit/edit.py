"""`edit`: the larger edits, one call each. None changes the save that it is given."""

from civtools.jobs.edit import cities, civs, tiles, units
from civtools.jobs.edit.session import Edited, editing
from civtools.model.geometry import Where
from civtools.model.loading import SaveLike
from civtools.model.names import Named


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
