"""Changing many tiles at once: the editor's brushes, and copying a piece of land."""

from collections.abc import Iterable
from contextlib import suppress

from civformats.sve import WIDTH
from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.editing.session import Session
from civtools.editing.tiles import WORKS, set_work
from civtools.model.geometry import SIDES, Position, rectangle
from civtools.save import Save

_ROUTES = ("road=true", "railroad=true")


def brush_edits(save: Save, setting: str, places: Iterable[Position], at_sea: bool) -> list[str]:
    """List the edits that give tiles a `setting`, such as `road=true`.

    Roads pass over the sea unless `at_sea`, and huts over the tiles where none can stand.
    """
    tiles = [save.tiles[place] for place in places]
    meant = tiles
    if setting in _ROUTES and not at_sea:
        meant = [tile for tile in tiles if not tile.is_ocean]
        if not meant:
            raise CivError("that is all sea, and roads stay off the sea unless you ask")
    if setting.startswith("hut="):
        # With no site among them, the first tile's refusal tells where the nearest are.
        meant = [tile for tile in tiles if tile.is_hut_site] or tiles[:1]
    return [f"tiles.{tile.position}.{setting}" for tile in meant]


def patch_of_terrain(save: Save, start: Position) -> list[Position]:
    """Find the tiles of one terrain that join a tile by their sides."""
    terrain = save.tiles.layer("terrain")
    wanted = terrain[start.index_in_layer]
    found = [start]
    seen = {start}
    for place in found:
        for dx, dy in SIDES:
            beside = Position((place.x + dx) % WIDTH, place.y + dy)
            if beside.on_map and beside not in seen and terrain[beside.index_in_layer] == wanted:
                seen.add(beside)
                found.append(beside)
    return found


def copy_land(session: Session, first: Position, last: Position, goal: Position) -> None:
    """Copy the terrain and the works of a rectangle, so that its first corner lands on `goal`."""
    top = min(first.y, last.y)
    refusals = []
    for place in rectangle(first, last):
        target = Position((goal.x + place.x - first.x) % WIDTH, goal.y + place.y - top)
        if not target.on_map:
            continue
        # The two rectangles may overlap, so the source is the save as it was.
        source, tile = session.before.tiles[place], session.save.tiles[target]
        try:
            session.paint(tile, source.terrain)
        except CivError as refusal:
            refusals.append(refusal)
            continue
        for work in WORKS:
            # A city's own tile has works that belong on no other of its terrain.
            with suppress(CivError):
                set_work(tile, work, getattr(source, work))
    if refusals:
        session.remark([f"Left {pluralize(len(refusals), 'tile')} alone: {refusals[0].cause}."])
