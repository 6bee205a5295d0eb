"""The panels that edit one record, such as a civ, a unit or a tile. A city has its own module."""

from functools import partial

from markupsafe import Markup

from civformats.sve import CIV_SLOTS
from civtools.analysis import palette
from civtools.analysis.inspect.tables import CIVS, UNITS
from civtools.analysis.sites import tile_yields
from civtools.common.errors import CivError
from civtools.editing.rates import RATE_TOTAL, rates_with
from civtools.editing.tiles import IMPROVEMENTS
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.prices import TERRAIN_STATS
from civtools.model.save import Civ, Unit
from civtools.model.vocabulary import ROLES
from civtools.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.page import render
from civtools.web.panels.fields import (
    Field,
    Form,
    control_for,
    defender_field,
    edit_buttons,
    field_for,
)
from civtools.web.panels.panel import Panel, render_game
from civtools.web.protocol import Step

_RATES = {"tax_rate": "Taxes", "science_rate": "Science", "luxury_rate": "Luxuries"}
_CIV_COLUMNS = ("population", "cities", "treasury")
_THIRDS = ("", "⅓", "⅔")
# The game has no names for these numbers. They are inferred from the standard units that use them.
_SIGHTS = {0: "1 tile", 2: "2 tiles, like aircraft", 3: "2 tiles, like warships"}


def game_panel(game: OpenGame) -> Panel:
    """Show the civs, the game's settings, and the edits that affect the whole game."""
    save, settings = game.save, game.root.child("game")
    free_slots = [civ.slot for civ in save.civs.nations if not civ.in_play]
    html = render_game(
        game,
        "game.html",
        civs=[
            (entry.record, {key: CIVS[key].value(entry) for key in _CIV_COLUMNS})
            for entry in CIVS.entries(save)
        ],
        color_of=lambda slot: palette.css(palette.of_civ(slot)),
        free_tribes=[
            tribe.name
            for number, tribe in tables.TRIBES.items()
            if number % CIV_SLOTS in free_slots
        ],
        form=Form(settings),
        year=field_for(settings.find("year"), "Year")._replace(value=year_text(save.game.year)),
        buttons=edit_buttons("game", {}),
    )
    return Panel("The game", html)


def civ_panel(game: OpenGame, slot: int) -> Panel:
    """Show a civ's main fields, with links to its advances, cities and units."""
    civ = game.save.civs[slot]
    cities = list(civ.cities)
    html = render(
        "civ.html",
        civ=civ,
        cities=cities,
        form=Form(game.root.at("civs", slot)),
        shares={"gold": civ.tax_rate, "science": civ.science_rate, "luxuries": civ.luxury_rate},
        rates={label: _rate_menu(civ, name) for name, label in _RATES.items()},
        buttons=edit_buttons("civ", {"civ": slot}),
    )
    return Panel(civ.title, html, highlighted=[city.position for city in cities])


def _rate_menu(civ: Civ, name: str) -> tuple[dict[str, Step], int | None]:
    """Return the step for each percentage, which adjusts the other rates too, and the selection."""
    steps: dict[str, Step] = {}
    for tenths in range(RATE_TOTAL + 1):
        rates = rates_with(civ, name, tenths)
        edits = [f"civs.{civ.slot}.{key}={value}" for key, value in rates.items()]
        steps[f"{10 * tenths}%"] = ["patch", *edits]
    current = getattr(civ, name)
    return steps, current if 0 <= current <= RATE_TOTAL else None


def diplomacy_panel(game: OpenGame, flag: str = "peace") -> Panel:
    """Show the relations between civs as a grid, in which a click toggles `flag`."""
    civs = [civ for civ in game.save.civs.nations if civ.in_play]
    html = render("diplomacy.html", civs=civs, flag=flag, relation=partial(_relation, game, flag))
    return Panel("Diplomacy", html, wide=True)


def _relation(game: OpenGame, flag: str, civ: Civ, other: Civ) -> tuple[str, list[str], Step]:
    """Return a relation's state, its other flags, and the step that toggles `flag`."""
    relation = civ.diplomacy[other.slot]
    state = "not met" if relation.state == "no contact" else relation.state
    extras = [name for name in ("vendetta", "embassy") if getattr(relation, name)]
    node = game.root.at("civs", civ.slot, "diplomacy", other.slot, flag)
    return state, extras, ["patch", f"{node.path}={str(not node.value()).lower()}"]


def wonders_panel(game: OpenGame) -> Panel:
    """Show which city has each wonder."""
    fields = [control_for(game.root.at("wonders", wonder)) for wonder in tables.WONDERS]
    return Panel("Wonders", Markup().join(fields))


def unit_type_panel(game: OpenGame, slot: int = 0) -> Panel:
    """Show the fields of a unit type."""
    html = render(
        "unit_type.html",
        slot=slot,
        names=game.root.names["unit_type"].names,
        form=Form(game.root.at("unit_types", slot)),
        sights=_SIGHTS,
        roles=ROLES.names,
    )
    return Panel(game.save.unit_types.title_of(slot), html)


def unit_panel(game: OpenGame, civ: int, slot: int) -> Panel:
    """Show a unit's main fields, and what else is on its tile."""
    unit = game.save.civs[civ].units[slot]
    if not unit.in_use:
        raise CivError("that unit no longer exists")
    html = render(
        "unit.html",
        unit=unit,
        stats=unit.stats if unit.has_known_type else None,
        form=Form(game.root.at("civs", civ, "units", slot)),
        moves=_move_names(unit),
        buttons=edit_buttons("unit", {"civ": civ, "unit": slot}),
        city=game.save.cities.at(unit.position),
        units=units_at(game.save, unit.position),
    )
    return Panel(f"{unit.civ.possessive} {unit.title}", html, highlighted=[unit.position])


def defender_panel(game: OpenGame, city: int, index: int) -> Panel:
    """Show the packed defender at an `index` of a city's garrison."""
    address = ("cities", city, "garrison", index)
    entry = next((each for each in UNITS.entries(game.save) if each.address == address), None)
    if entry is None:
        raise CivError("that defender no longer exists")
    defender = entry.record
    html = render(
        "defender.html",
        city=defender.city,
        path=entry.path,
        stats=next((each for each in game.save.unit_types if each.slot == defender.type), None),
        fields=[defender_field(entry, name, name.capitalize()) for name in ("type", "veteran")],
    )
    return Panel(f"{defender.title} of {defender.city.title}", html, [defender.position])


def _move_names(unit: Unit) -> dict[int, str]:
    """Return a text for each possible number of moves left, which the game counts in thirds."""
    most = 3 * min(unit.stats.moves, 0xFF // 3) if unit.has_known_type else 0
    names = {0: "0"}
    for thirds in range(1, most + 1):
        whole, rest = divmod(thirds, 3)
        names[thirds] = f"{whole or ''}{_THIRDS[rest]}"
    return names


def units_at(save: Save, position: Position) -> list[Unit]:
    """Return the units of all civs on a tile."""
    return [unit for civ in save.civs for unit in civ.units.at(position)]


def tile_panel(game: OpenGame, at: str) -> Panel:
    """Show a tile's terrain and improvements, who has explored it, and what is on it."""
    save, position = game.save, Position.parse(at)
    tile = save.tiles[position]
    node = game.root.at("tiles", str(position))
    fields = [control_for(node.find(name)) for name in IMPROVEMENTS]
    if tile.is_hut_site:
        fields.append(Field("Hut", (f"{node.path}.hut",), "hut", tile.hut))
    ground = TERRAIN_STATS.get(tile.terrain)
    html = render(
        "tile.html",
        node=node,
        resource=ground.resource if ground and tile.special else None,
        yields=tile_yields(tile) if ground else None,
        terrain=control_for(node.find("terrain")),
        flags=fields,
        founding=None if tile.is_ocean or tile.city else ["found-city", "human", str(position)],
        explorers=[
            control_for(node.child("explored").child(civ.slot), civ.title)
            for civ in save.civs.nations
            if civ.in_play
        ],
        buttons=edit_buttons("tile", {"tile": str(position)}),
        city=save.cities.at(position),
        units=units_at(save, position),
    )
    return Panel(f"Tile {position}", html, highlighted=[position])
