"""Edits that take more than a path and a value. Each leaves the save it is given as it is."""

from civtools.jobs.edit import civs, terrain
from civtools.jobs.edit.session import Edited, Session
from civtools.model.save import Save
from civtools.rules.counters import refresh_counters


def free_slot(save: Save, civ: int | str, heir: int | str | None = None) -> Edited:
    """Take a civ out of the game. Its cities go to `heir`; with none, they are removed."""
    session = Session(save)
    session.watch_counters()
    slots = session.save.civs
    civs.free_slot(slots[civ], None if heir is None else slots[heir])
    return session.finish()


def redraw_view(save: Save) -> Edited:
    """Show the human what their civ has explored, as it is now, and nothing else."""
    after = save.copy()
    for tile in after.tiles:
        terrain.update_view(tile)
    return Edited(save, after, [])


def recount(save: Save) -> Edited:
    """Refresh counters and ranks, as a whole turn does."""
    save.require_map()
    after = save.copy()
    refresh_counters(after)
    wild = any(not unit.has_known_type for unit in save.units)
    wild = wild or any(not save.civs.get(city.owner) for city in save.cities)
    remark = "Units of no known type and cities of no known civ are damage, and were not counted."
    return Edited(save, after, [remark] if wild else [])
