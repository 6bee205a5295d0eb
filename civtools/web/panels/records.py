"""The panels of the game as a whole, of a civ, and of the tables that belong to nobody."""

from civformats.sve import CIV_SLOTS
from civtools.analysis.check.check import find_faults
from civtools.analysis.inspect.inspect import Inspection
from civtools.model import tables
from civtools.model.ids import Advance
from civtools.model.save import Save, Unit
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.edit_buttons import edit_buttons
from civtools.web.panels.fields import all_fields_button, field, fields, flags
from civtools.web.protocol_addresses import UnitAddress
from civtools.web.protocol_blocks import Block, Cell


def overview_panel(game: OpenGame) -> Panel:
    """Show the civs, the game's settings, and the edits that concern the whole game."""
    facts = Inspection(game.save).game
    content: list[Block] = []
    if not game.save.has_map:
        state = "damaged" if facts.map_is_damaged else "missing"
        warning = f"The MAP is {state}, so there is no land to show or to edit."
        content.append(blocks.text(warning, "warning"))
    if game.was_opened_damaged and find_faults(game.save).damaged:
        content.append(blocks.text("This save is damaged.", "error"))
        content.append(blocks.row(blocks.button("See what is wrong", {"name": "check"})))

    edits = edit_buttons("game", {})
    # `recount` is a command of its own, and so is not in the table of edits.
    edits.insert(1, blocks.action("Recount ranks", ["recount"]))
    content += [
        _civ_table(game.save),
        blocks.text("Rank 7 is the strongest.", "soft"),
        blocks.row(
            blocks.button("Wonders", {"name": "wonders"}),
            blocks.button("Unit types", {"name": "unit_type"}),
            blocks.button("All fields", {"name": "tree"}),
        ),
        blocks.heading("Settings"),
        *fields(game.root.child("game"), "human", "difficulty", "turn", "year", "researching"),
        field(game.root.at("game", "options")),
        blocks.row(*edits),
        blocks.fold("Add a civ", [_tribes_to_add(game.save)]),
    ]
    return Panel(f"{facts.human}, {facts.date}", content)


def _civ_table(save: Save) -> Block:
    rows: list[list[Cell]] = []
    for civ in save.civs:
        if civ.in_play:
            rank = "" if civ.is_barbarian else civ.rank
            rows.append([blocks.civ_link(civ), len(civ.cities), civ.treasury, rank])
    return blocks.table(("Civ", "Cities", "Gold", "Rank"), rows)


def _tribes_to_add(save: Save) -> Block:
    free_slots = [civ.slot for civ in save.civs.nations if not civ.in_play]
    buttons = [
        blocks.action(f"{tribe.name}…", ["add-civ", tribe.name, None])
        for number, tribe in tables.TRIBES.items()
        if number % CIV_SLOTS in free_slots
    ]
    if not buttons:
        return blocks.text("No slot is free.", "soft")
    return blocks.row(*buttons)


def civ_panel(game: OpenGame, slot: int) -> Panel:
    """Show a civ's main fields, its advances, its cities and its units."""
    civ = game.save.civs[slot]
    node = game.root.at("civs", slot)
    advances = sorted(range(Advance.FUSION_POWER + 1), key=lambda each: tables.ADVANCES[each])
    content = [
        field(node.find("treasury"), "Gold"),
        field(node.find("government")),
        field(node.find("tax_rate"), "Tax"),
        field(node.find("science_rate"), "Science"),
        field(node.find("luxury_rate"), "Luxuries"),
        field(node.find("start_x"), "Start column"),
        *fields(node, "name", "adjective", "leader"),
        flags(node.child("advances"), "Advances", advances),
        blocks.fold("Cities", map(blocks.city_link, civ.cities), note=len(civ.cities)),
        blocks.fold("Units", map(_unit_link, civ.units), note=len(civ.units)),
        blocks.row(*edit_buttons("civ", {"civ": slot}, [all_fields_button(node)])),
    ]
    return Panel(civ.title, content, lit=[city.position for city in civ.cities])


def _unit_link(unit: Unit) -> Block:
    address: UnitAddress = {"name": "unit", "civ": unit.civ.slot, "slot": unit.slot}
    return blocks.link(f"{unit.title} at {unit.position}", address)


def wonders_panel(game: OpenGame) -> Panel:
    """Show which city has each wonder."""
    return Panel("Wonders", [field(game.root.at("wonders", each)) for each in tables.WONDERS])


def unit_type_panel(game: OpenGame, slot: int = 0) -> Panel:
    """Show the fields of one type of unit."""
    node = game.root.child("unit_types").child(slot)
    picker = blocks.choice("Unit type", "slot", slot, game.root.names["unit_type"].names)
    return Panel("Unit types", [picker, *map(field, node.children())])
