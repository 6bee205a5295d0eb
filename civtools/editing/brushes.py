"""Changing many tiles at once: the editor's brushes, and copying land."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from civformats.sve import WIDTH
from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.editing.session import Session
from civtools.editing.tiles import IMPROVEMENTS, set_improvement
from civtools.model.geometry import SIDES, Position, rectangle
from civtools.save import Save

_ROUTES = ("road=true", "railroad=true")


def brush_edits(save: Save, setting: str, places: Iterable[Position], at_sea: bool) -> list[str]:
    """Return the edits that apply a `setting`, such as `road=true`, to some tiles.

    Roads skip ocean tiles unless `at_sea` is set. Huts skip tiles that are not hut sites.
    """
    tiles = [save.tiles[place] for place in places]
    targets = tiles
    if setting in _ROUTES and not at_sea:
        targets = [tile for tile in tiles if not tile.is_ocean]
        if not targets:
            raise CivError(
                "all of these tiles are ocean; roads are built at sea only if you enable that"
            )
    if setting.startswith("hut="):
        # If none is a hut site, keep one tile, whose error names the nearest sites.
        targets = [tile for tile in tiles if tile.is_hut_site] or tiles[:1]
    return [f"tiles.{tile.position}.{setting}" for tile in targets]


def describe_skipped(errors: Sequence[CivError], total: int | None = None) -> str:
    """Return a remark that counts the skipped tiles, out of `total`, and gives the first reason."""
    tiles = pluralize(len(errors), "tile")
    if total is not None:
        tiles = f"{len(errors):,} of {pluralize(total, 'tile')}"
    if len(errors) == 1:
        return f"Skipped {tiles}: {errors[0].cause}."
    return f"Skipped {tiles}. For example, {errors[0].cause}."


def connected_terrain(save: Save, start: Position) -> list[Position]:
    """Return the tiles of the same terrain that are connected to a tile by their sides."""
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
    """Copy a rectangle's terrain and improvements, with its northwest corner at `goal`."""
    top = min(first.y, last.y)
    errors = []
    for place in rectangle(first, last):
        target = Position((goal.x + place.x - first.x) % WIDTH, goal.y + place.y - top)
        if not target.on_map:
            continue
        # The two rectangles may overlap, so read from the unedited save.
        source, tile = session.before.tiles[place], session.save.tiles[target]
        try:
            session.paint(tile, source.terrain)
        except CivError as error:
            errors.append(error)
            continue
        for improvement in IMPROVEMENTS:
            # A city's tile can have improvements that its terrain does not otherwise allow.
            with suppress(CivError):
                set_improvement(tile, improvement, getattr(source, improvement))
    if errors:
        session.remark([describe_skipped(errors)])
