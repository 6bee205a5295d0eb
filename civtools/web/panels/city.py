"""The city screen: a city's tiles and citizens, its remedies for disorder, and its contents."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from civtools.analysis.city.city import CityScreen, CityTile, city_screen
from civtools.analysis.city.view import (
    caravan_blocks,
    disorder_cause,
    economy_fields,
    growth_status,
    happiness_table,
    production_status,
    status_line,
    version_notice,
)
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Building, Specialist
from civtools.model.lookup import city_in_use
from civtools.model.save import City, Civ
from civtools.rules.economy.production import is_built_already, product_name
from civtools.web.open_game import OpenGame
from civtools.web.page import control
from civtools.web.panels.fields import Form, edit_buttons, flags_for
from civtools.web.panels.panel import Panel, render_game
from civtools.web.panels.records import units_at
from civtools.web.protocol import Step

_NEXT_JOB = {
    Specialist.ENTERTAINER: Specialist.TAXMAN,
    Specialist.TAXMAN: Specialist.SCIENTIST,
    Specialist.SCIENTIST: Specialist.ENTERTAINER,
}
# The city's own tile is in this row and column of the grid, which CSS numbers from 1.
_CENTER = 3


class _Citizen(NamedTuple):
    icon: str
    label: str
    step: Step | None = None


class _TileButton(NamedTuple):
    cell: str
    state: str
    label: str
    food: int
    shields: int
    trade: int
    step: Step | None


def city_panel(game: OpenGame, slot: int) -> Panel:
    """Show a city as the game's city screen does, with controls to change all of it."""
    save = game.save
    city = city_in_use(save, slot)
    node = game.root.at("cities", slot)
    owner = save.civs.get(city.owner)
    wonders, other_wonders = _wonder_steps(game, city)
    html = render_game(
        game,
        "city.html",
        city=city,
        owner=owner,
        neighbors=owner and _neighbors(owner, city),
        form=Form(node),
        buildings=flags_for(node.child("buildings"), "Buildings", range(1, Building.SS_STRUCTURAL)),
        wonders=wonders,
        other_wonders=other_wonders,
        units=units_at(save, city.position),
        defenders=[
            (index, packed & tables.GARRISON_TYPE)
            for index, packed in enumerate(city.garrison)
            if packed != tables.NO_GARRISON
        ],
        new_units=_unit_steps(city),
        buttons=edit_buttons("city", {"city": slot}),
        **_economy(game, slot),
    )
    return Panel(city.title, html, highlighted=[city.position])


def _economy(game: OpenGame, slot: int) -> dict[str, object]:
    """Return the template's values that depend on the rules, which a damaged city can break."""
    try:
        screen = city_screen(game.save, slot)
    except CivError as error:
        return {"screen": None, "error": error, "can_finish": False}
    tiles = tuple(_tile_button(screen.city, tile) for tile in screen.tiles)
    return {
        "screen": screen,
        "status": status_line(screen),
        "citizens": list(_citizens(screen)),
        "cause": disorder_cause(screen),
        "cures": partial(_cures, screen),
        "version_notice": list(version_notice(screen)),
        "growth": growth_status(screen),
        "product": product_name(screen.city),
        "completion": production_status(screen),
        "can_finish": not is_built_already(screen.city),
        "tiles": control("city_tiles", str(screen.city.position), tiles),
        "caravans": partial(caravan_blocks, screen),
        "breakdown": [economy_fields(screen), happiness_table(screen)],
    }


def _neighbors(owner: Civ, city: City) -> tuple[int, int]:
    """Return the slots of the previous and the next city of a civ."""
    slots = [each.slot for each in owner.cities]
    index = slots.index(city.slot)
    return slots[index - 1], slots[(index + 1) % len(slots)]


def _citizens(screen: CityScreen) -> Iterator[_Citizen]:
    figures = screen.figures
    moods = {"happy": figures.happy, "content": figures.content, "unhappy": figures.unhappy}
    for mood, count in moods.items():
        yield from [_Citizen(mood, mood.title())] * count
    for index, job in enumerate(screen.specialists):
        next_job = _NEXT_JOB[job].title
        step = ["patch", f"cities.{screen.city.slot}.specialists.{index}={next_job}"]
        yield _Citizen(job.title, f"{job.title}: change to {next_job}", step)
    extra = _Citizen(Specialist.ENTERTAINER.title, "Specialists after the eighth have no effect")
    yield from [extra] * (figures.specialists - len(screen.specialists))


def _cures(screen: CityScreen) -> Iterator[tuple[str, Step]]:
    for cure in screen.cures_with_edits:
        step: Step = ["patch", *cure.edits] if cure.edits else ["calm", screen.city.slot]
        yield cure.text[0].upper() + cure.text[1:], step


def _tile_button(city: City, tile: CityTile) -> _TileButton:
    food, shields, trade = tile.yields
    step: Step | None = ("work", city.slot, str(tile.position), int(tile.worked))
    state, status = ("worked", "worked") if tile.worked else ("idle", "not worked")
    if tile.is_centre:
        step = None
    elif tile.obstacle:
        step, state, status = None, "blocked", tile.obstacle
    column, row = tile.offset
    label = (
        f"{tile.name} at {tile.position}: {food} food, {shields} shields, {trade} trade; {status}"
    )
    cell = f"{_CENTER + row}/{_CENTER + column}"
    return _TileButton(cell, state, label, food, shields, trade, step)


def _wonder_steps(game: OpenGame, city: City) -> tuple[dict[str, Step], dict[str, Step]]:
    """Return the steps that remove each of a city's wonders, and those that add the others."""
    here = game.root.names["wonder_site"].label(city.slot)
    removals: dict[str, Step] = {}
    additions: dict[str, Step] = {}
    for wonder, name in tables.WONDERS.items():
        site = game.save.cities.get(game.save.wonders[wonder])
        if site is not None and site.slot == city.slot:
            removals[name] = ("patch", f"wonders.{wonder}=not built")
        else:
            text = f"{name} (now in {site.title})" if site else name
            additions[text] = ("patch", f"wonders.{wonder}={here}")
    return removals, additions


def _unit_steps(city: City) -> dict[str, Step]:
    """Return the step that adds each type of unit to a city."""
    types, position = city.save.unit_types, str(city.position)
    return {
        types.title_of(kind.slot): ("add-unit", city.owner, kind.slot, position) for kind in types
    }
