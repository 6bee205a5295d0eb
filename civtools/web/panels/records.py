"""The panels of the game as a whole, of a civ, and of the tables that belong to nobody."""

from civformats.sve import CIV_SLOTS
from civtools.common.wording import pluralize
from civtools.editing.rates import RATE_TOTAL, rates_with
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.save import Civ
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.edit_buttons import edit_buttons, wish_buttons
from civtools.web.panels.fields import (
    all_fields_button,
    base_of,
    field,
    named_numbers,
)
from civtools.web.protocol_addresses import TableAddress
from civtools.web.protocol_blocks import Block, Cell, Step, TextField

_RATES = {"tax_rate": "Taxes", "science_rate": "Science", "luxury_rate": "Luxuries"}
_UNIT_TYPE_LABELS = {
    "name": "Name",
    "attack": "Attack",
    "defense": "Defense",
    "moves": "Moves a turn",
    "cost": "Cost in rows of shields",
    "domain": "Travels by",
    "capacity": "Units that it carries",
    "fuel": "Turns in the air",
    "requires": "Needs the advance",
    "obsoleted_by": "Obsolete with",
}
# These go by the stock units that have each number.
_SIGHTS = {0: "one tile far", 2: "two tiles far, as aircraft", 3: "two tiles far, as warships"}
_ROLES = {
    0: "to settle",
    1: "to attack",
    2: "to defend",
    3: "to fight at sea",
    4: "to fight in the air",
    5: "to carry units",
    6: "as a Diplomat or Caravan",
}


def game_panel(game: OpenGame) -> Panel:
    """Show the civs, the game's settings, and the edits that concern the whole game."""
    settings = game.root.child("game")
    year: TextField = {
        **base_of(settings.find("year"), "Year"),
        "input": "text",
        "value": year_text(game.save.game.year),
    }
    # `recount` is a command of its own, and so is not in the table of edits.
    recount = blocks.technical(blocks.action("Recount ranks", ["recount"]))
    links = [blocks.button("Wonders", {"name": "wonders"}), recount, all_fields_button(game.root)]
    content: list[Block] = [
        _civ_table(game.save),
        blocks.fold("Add a civ", [_tribes_to_add(game.save)]),
        blocks.heading("Settings"),
        field(settings.find("human"), "You play"),
        field(settings.find("difficulty")),
        year,
        field(settings.find("turn")),
        field(settings.find("researching"), "You research"),
        blocks.row(*edit_buttons("game", {}, links)),
        blocks.technical(field(settings.find("options"))),
    ]
    return Panel("The game", content)


def _civ_table(save: Save) -> Block:
    rows: list[list[Cell]] = []
    for civ in save.civs:
        if civ.in_play:
            rows.append([blocks.civ_link(civ), len(civ.cities), len(civ.units), civ.treasury])
    return blocks.table(("Civ", "Cities", "Units", "Gold"), rows)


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
    cities: TableAddress = {"name": "table", "kind": "cities", "civ": slot}
    units: TableAddress = {"name": "table", "kind": "units", "civ": slot}
    content = [
        blocks.row(
            blocks.button(pluralize(len(civ.cities), "city"), cities),
            blocks.button(pluralize(len(civ.units), "unit"), units),
            blocks.button(
                pluralize(len(civ.advances), "advance"), {"name": "advances", "civ": slot}
            ),
        ),
        field(node.find("treasury"), "Gold"),
        field(node.find("government")),
        *(_rate(civ, name, label) for name, label in _RATES.items()),
        field(node.find("name"), "People"),
        field(node.find("adjective"), "Nationality"),
        field(node.find("leader")),
        field(node.find("start_x"), "Start column"),
        wish_buttons(civ),
        blocks.row(*edit_buttons("civ", {"civ": slot}, [all_fields_button(node)])),
        blocks.fold("Cities", map(blocks.city_link, civ.cities), note=len(civ.cities)),
    ]
    return Panel(civ.title, content, lit=[city.position for city in civ.cities])


def _rate(civ: Civ, name: str, label: str) -> Block:
    """Make the list of a rate, in which each choice also makes room for itself."""
    options: dict[str, Step] = {}
    for tenths in range(RATE_TOTAL + 1):
        rates = rates_with(civ, name, tenths).items()
        options[f"{10 * tenths}%"] = [
            "patch",
            *(f"civs.{civ.slot}.{key}={to}" for key, to in rates),
        ]
    present = getattr(civ, name)
    return blocks.menu(label, options, present if 0 <= present <= RATE_TOTAL else None)


def wonders_panel(game: OpenGame) -> Panel:
    """Show which city has each wonder."""
    return Panel("Wonders", [field(game.root.at("wonders", each)) for each in tables.WONDERS])


def unit_type_panel(game: OpenGame, slot: int = 0) -> Panel:
    """Show the fields of one type of unit."""
    node = game.root.child("unit_types").child(slot)
    content = [
        blocks.choice("Unit type", "slot", slot, game.root.names["unit_type"].names),
        *(field(node.find(name), label) for name, label in _UNIT_TYPE_LABELS.items()),
        named_numbers(node.find("sight"), "Sees", _SIGHTS),
        named_numbers(node.find("role"), "The computer uses it", _ROLES),
        blocks.row(blocks.button("All unit types", {"name": "table", "kind": "unit_types"})),
    ]
    return Panel(game.save.unit_types.title_of(slot), content)
