"""The panels of what stands on the map: a city, a unit, a tile."""

from civtools.analysis.city.city import CityScreen, CityTile
from civtools.common.errors import CivError
from civtools.editing.tiles import WORKS
from civtools.jobs.city import city as city_screen
from civtools.model.geometry import Position
from civtools.model.ids import Building
from civtools.model.lookup import city_in_use
from civtools.model.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Block, Panel


def city(game: OpenGame, slot: int) -> Panel:
    own, node = city_in_use(game.save, slot), game.root.at("cities", slot)
    try:
        screen = city_screen(game.save, slot)
        tone = "error" if screen.figures.disorder else ""
        top, sums = [b.text(line, tone) for line in screen.verdict], _sums(screen)
    except CivError as error:
        top, sums = [b.text(f"There are no figures: {error.cause}.", "warning")], []
    packed = [
        each for each in node.child("garrison").children() if own.owner == game.save.game.human
    ]
    actions = [b.action("Move…", "move-city", slot, None)]
    actions += [
        b.button("Capture…", "replay", city=slot),
        b.button("All fields", "tree", path=node.path),
    ]
    return Panel(
        own.title,
        [
            *top,
            *b.fields(node, "name", "owner", "size", "production"),
            b.flags(node.child("buildings"), "Buildings", range(1, Building.SS_STRUCTURAL)),
            *sums,
            b.fold(
                "Units here",
                [
                    *_units_at(game.save, own.position),
                    *(b.field(each, "Packed defender") for each in packed),
                ],
            ),
            b.row(*actions, b.action("Remove", "remove-city", slot, then={"name": "overview"})),
        ],
        [own.position],
    )


def _sums(screen: CityScreen) -> list[Block]:
    land = {tile.offset: tile for tile in screen.tiles}
    rows = ([_plot(land.get((dx, dy))) for dx in range(-2, 3)] for dy in range(-2, 3))
    moods = ((each.name, each.happy, each.content, each.unhappy) for each in screen.stages)
    causes = (
        b.text(f"{s.name}: {', '.join(s.causes)}.", "soft") for s in screen.stages if s.causes
    )
    return [
        b.table((), rows, "land"),
        b.text("Food/shields/trade. A framed tile is worked.", "soft"),
        b.table((), (line for line in screen.accounts.items() if line[0] != "Buildings"), "facts"),
        b.fold("Mood", [b.table(("", "Happy", "Content", "Unhappy"), moods), *causes]),
    ]


def _plot(tile: CityTile | None) -> Block | str:
    if tile is None:
        return ""
    name = "City" if tile.offset == (0, 0) else tile.obstacle or tile.terrain
    tone = "worked" if tile.worked else "barred" if tile.obstacle else "idle"
    return {"type": "plot", "text": name, "note": "/".join(map(str, tile.yields)), "tone": tone}


def _units_at(save: Save, place: Position) -> list[Block]:
    return [
        b.link(unit.title, "unit", badge=civ.slot, civ=civ.slot, slot=unit.slot)
        for civ in save.civs
        for unit in civ.units.at(place)
    ]


def unit(game: OpenGame, civ: int, slot: int) -> Panel:
    own, node = game.save.civs[civ].units[slot], game.root.at("civs", civ, "units", slot)
    if not own.in_use:
        raise CivError("that unit is gone")
    names = ("type", "position", "home", "moves:Thirds of a move", "veteran", "fortified", "sentry")
    stack = _units_at(game.save, own.position)
    return Panel(
        f"{own.civ.possessive} {own.title}",
        [
            *b.fields(node, *names),
            b.row(
                b.action("Move…", "move-unit", civ, slot, None),
                b.button("All fields", "tree", path=node.path),
                b.action("Remove", "remove-unit", civ, slot, then={"name": "overview"}),
            ),
            *([b.fold("On this tile", stack, is_open=True)] if stack[1:] else []),
        ],
        [own.position],
    )


def tile(game: OpenGame, at: str) -> Panel:
    place = Position.parse(at)
    own, node = game.save.tiles[place], game.root.at("tiles", str(place))
    hut = {
        "type": "field",
        "text": "Hut",
        "path": f"{node.path}.hut",
        "key": "hut",
        "input": "flag",
    }
    return Panel(
        f"Tile {place}",
        [
            *b.fields(node, "terrain", *WORKS),
            *[hut | {"value": own.hut}] * own.is_hut_site,
            b.field(node.child("explored"), "Explored by"),
            b.row(b.button("All fields", "tree", path=node.path)),
        ],
        [place],
    )
