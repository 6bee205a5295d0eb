"""The panels of the game as a whole, of a civ, and of the tables that belong to nobody."""

from civtools.analysis.inspect.inspect import Inspection
from civtools.common.wording import printable
from civtools.model import tables
from civtools.model.ids import Advance
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks as b
from civtools.web.panels.blocks import Block, Panel

_FLAGS = {"vendetta": "a vendetta", "peace": "peace", "contact": "contact", "embassy": "an embassy"}


def overview(game: OpenGame) -> Panel:
    save, facts = game.save, Inspection(game.save).game
    rows = (
        (b.civ_link(civ), len(civ.cities), civ.treasury, civ.rank if civ.slot else "")
        for civ in save.civs
        if civ.in_play
    )
    missing = "damaged" if facts.map_is_damaged else "missing"
    no_map = b.text(f"The MAP is {missing}, so there is no land to show or to edit.", "warning")
    settings = b.fields(
        game.root.child("game"), "human", "difficulty", "turn", "year", "researching"
    )
    return Panel(
        f"{facts.human}, {facts.date}",
        [
            *[no_map] * (not save.has_map),
            b.table(("Civ", "Cities", "Gold", "Rank"), rows),
            b.text("Rank 7 is the strongest.", "soft"),
            b.row(
                b.button("Wonders", "wonders"),
                b.button("Unit types", "unit_type"),
                b.button("All fields", "tree"),
            ),
            b.heading("Settings"),
            *settings,
            b.field(game.root.at("game", "options")),
            b.row(
                b.action("Reveal the map", "reveal-map"),
                b.action("Recount ranks", "recount"),
                b.action("Survey the world", "survey"),
            ),
            b.fold("Add a civ", _newcomers(game)),
        ],
    )


def _newcomers(game: OpenGame) -> list[Block]:
    free = [civ.slot for civ in game.save.civs.nations if not civ.in_play]
    names = [tribe.name for number, tribe in tables.TRIBES.items() if number % 8 in free]
    starts = [b.action(f"{name}…", "add-civ", name, None) for name in names]
    return [b.row(*starts) if starts else b.text("No slot is free.", "soft")]


def civ(game: OpenGame, slot: int) -> Panel:
    own, node = game.save.civs[slot], game.root.at("civs", slot)
    rates = ("tax_rate:Tax", "science_rate:Science", "luxury_rate:Luxuries")
    advances = sorted(range(Advance.FUSION_POWER + 1), key=tables.ADVANCES.__getitem__)
    units = (
        b.link(f"{unit.title} at {unit.position}", "unit", civ=slot, slot=unit.slot)
        for unit in own.units
    )
    return Panel(
        own.title,
        [
            *b.fields(node, "treasury:Gold", "government", *rates, "start_x:Start column"),
            *b.fields(node, "name", "adjective", "leader"),
            b.flags(node.child("advances"), "Advances", advances),
            b.fold("Cities", map(b.city_link, own.cities)) | {"note": str(len(own.cities))},
            b.fold("Units", units) | {"note": str(len(own.units))},
            b.row(
                b.action("Complete a spaceship", "complete-spaceship", slot),
                b.button("All fields", "tree", path=node.path),
            ),
        ],
        [city.position for city in own.cities],
    )


def diplomacy(game: OpenGame, flag: str = "vendetta") -> Panel:
    nations = [civ for civ in game.save.civs.nations if civ.in_play]

    def cell(a: int, other: int) -> Block | str:
        if a == other:
            return ""
        node, relation = (
            game.root.at("civs", a, "diplomacy", other, flag),
            game.save.civs[a].diplomacy[other],
        )
        sign = {"peace": "P", "war": "W"}.get(relation.state, "-")
        sign += "!" * relation.vendetta + "e" * relation.embassy
        sides = f"{game.save.civs[a].title} toward {game.save.civs[other].title}"
        words = f"{sides}: {relation.state}{', vendetta' * relation.vendetta}"
        toggle = b.action(sign, "patch", f"{node.path}={str(not node.value()).lower()}")
        return toggle | {"label": printable(words), "tone": relation.state, "key": f"{a}.{other}"}

    head: list[b.Cell] = ["", *({"type": "badge", "badge": civ.slot} for civ in nations)]
    rows = [[b.civ_link(a), *(cell(a.slot, other.slot) for other in nations)] for a in nations]
    return Panel(
        "Diplomacy",
        [
            b.choice("A click sets or ends", "flag", flag, _FLAGS),
            b.table((), [head, *rows], "grid"),
            b.text("Each row is how that civ regards the others.", "soft"),
            b.text("P: peace, W: war, -: no contact, !: vendetta, e: embassy", "soft"),
        ],
    )


def wonders(game: OpenGame) -> Panel:
    return Panel("Wonders", [b.field(game.root.at("wonders", each)) for each in tables.WONDERS])


def unit_type(game: OpenGame, slot: int = 0) -> Panel:
    types = game.root.child("unit_types")
    picker = b.choice("Unit type", "slot", slot, game.root.names["unit_type"].names)
    return Panel("Unit types", [picker, *map(b.field, types.child(slot).children())])
