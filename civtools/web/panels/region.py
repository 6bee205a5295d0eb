"""The panel of a rectangle of the map, whose cities and units are edited as one."""

from civformats.sve import WIDTH
from civtools.common.wording import pluralize
from civtools.model.geometry import Position, rectangle
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.many import controls_for
from civtools.web.panels.table_kinds import TABLES
from civtools.web.protocol_blocks import Block


def region_panel(game: OpenGame, first: str, last: str) -> Panel:
    """Show what lies in the rectangle that runs east from the tile `first` to the tile `last`."""
    west, east = Position.parse(first), Position.parse(last)
    places = rectangle(west, east)
    width, height = (east.x - west.x) % WIDTH + 1, abs(east.y - west.y) + 1
    copy = blocks.action("Copy its land, and paste it…", ["copy-land", first, last, None])
    copy["footprint"] = (width, height)
    content: list[Block] = [blocks.row(copy)]
    inside = set(places)
    for kind in ("cities", "units"):
        table = TABLES[kind]
        rows = [row for row in table.rows(game.save) if row.place in inside]
        if rows:
            paths = [row.path for row in rows]
            content += [
                blocks.heading(f"Set for its {pluralize(len(rows), table.noun)}"),
                *controls_for(game.root, kind, rows),
                blocks.row(
                    blocks.button(
                        f"See the {table.title.lower()} in their table",
                        {"name": "table", "kind": kind, "chosen": paths},
                    )
                ),
            ]
    return Panel(f"A region of {width} by {height} tiles", content, lit=places)
