"""The New game panel: a world, its civs and its year, with a preview on the map.

The panel's address is the plan for the game. Besides the keys of `_DEFAULTS`, it can have:

seed: the number of a random world.
file: the key of the save whose map is used.
terrain: the terrain layer that was made from a picture, in base64.
by_hand: whether the civs are placed by clicks. They are then the `starts`, as TRIBE@X,Y.
at: the tile that was just clicked, where `tribe` is to start.
"""

import base64
from functools import partial

from civtools.common.errors import CivError
from civtools.common.name_match import as_integer
from civtools.editing.new.blank import blank_game
from civtools.editing.new.new import CIV_COUNTS, new
from civtools.editing.new.picture import GRID
from civtools.editing.new.started import Started
from civtools.editing.new.view import start_tables
from civtools.editing.new.world import islands, random_seed, spread_out
from civtools.editing.samples import demo
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import world_of
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Difficulty
from civtools.output.document import Notice
from civtools.rules.spawn import OTHER_TRIBE
from civtools.rules.world.settings import SETTING_WORDS
from civtools.save import Save, load_quietly
from civtools.web.catalog import SaveCatalog
from civtools.web.page import render
from civtools.web.panels.panel import Panel
from civtools.web.protocol import Address

_ROMANS = 1
_NORMAL = 1
_WORLD_SETTINGS = ("land", "temperature", "climate", "age")
_DEFAULTS: Address = {
    "source": "random",  # Or "sea", "picture" or "save".
    **dict.fromkeys(_WORLD_SETTINGS, _NORMAL),
    "human": _ROMANS,
    "tribe": _ROMANS,
    "civs": CIV_COUNTS[-1],
    "difficulty": int(Difficulty.PRINCE),
    "year": "3980 BC",
}
_TRIBES = {number: tribe.name for number, tribe in tables.TRIBES.items()}


def new_game_panel(catalog: SaveCatalog, address: Address) -> Panel:
    """Show the options for a new game, and the game that they produce."""
    plan = {"seed": random_seed(), **address}
    error = started = None
    if "at" in plan:
        try:
            plan = _with_start(catalog, plan, plan.pop("at"))
        except CivError as refusal:
            error = refusal
    try:
        started = start_game(catalog, plan)
    except CivError as refusal:
        error = error or refusal

    html = render(
        "new_game.html",
        plan=plan,
        defaults=_DEFAULTS,
        levels={
            setting: dict(enumerate(map(str.capitalize, SETTING_WORDS[setting])))
            for setting in _WORLD_SETTINGS
        },
        next_seed=random_seed(),
        picture_size=GRID,
        save_names=catalog.labels,
        tribes=_TRIBES,
        civ_count=_civ_count(_DEFAULTS | plan),
        civ_counts={count: count for count in CIV_COUNTS},
        difficulties=Difficulty.titles(),
        error=error,
        starts=[*start_tables(started), *(Notice(each, "") for each in started.remarks)]
        if started
        else None,
    )
    return Panel(
        "New game",
        html,
        highlighted=[Position(start.x, start.y) for start in started.starts] if started else [],
        world=world_of(started.after) if started else _empty_world(catalog, _DEFAULTS | plan),
        address=plan,
        picks="at" if plan.get("by_hand") else None,
    )


def start_game(catalog: SaveCatalog, plan: Address) -> Started:
    """Start the planned game, or raise an error that says what the plan is missing."""
    plan = _DEFAULTS | plan
    year = plan["year"] or _DEFAULTS["year"]
    start = partial(new, difficulty=plan["difficulty"], seed=_seed(plan), year=year)
    if plan["source"] == "random":
        start = partial(start, random=True, **{name: plan[name] for name in _WORLD_SETTINGS})
    elif plan["source"] != "sea":
        start = partial(start, world=_given_world(catalog, plan))

    if plan.get("by_hand"):
        if not plan.get("starts"):
            raise CivError("click the map to place the first civ")
        return start(plan["starts"])
    if plan["source"] == "sea":
        return start(_island_starts(plan["human"], _civ_count(plan)))
    return start(human=plan["human"], civs=_civ_count(plan))


def _with_start(catalog: SaveCatalog, plan: Address, tile: str) -> Address:
    """Return a plan with the selected tribe placed on a tile, and the next tribe selected."""
    tribe = plan.get("tribe", _ROMANS)
    by_slot = {_slot_of(start): start for start in plan.get("starts", [])}
    by_slot[tribe % OTHER_TRIBE] = f"{_TRIBES[tribe]}@{tile}"
    next_tribe = next((each for each in _TRIBES if each % OTHER_TRIBE not in by_slot), tribe)
    placed = plan | {"starts": list(by_slot.values()), "tribe": next_tribe}
    # This refuses a start in the ocean, or on top of another.
    start_game(catalog, placed | {"year": ""})
    return placed


def _slot_of(start: str) -> int:
    name, _, _ = start.partition("@")
    return next(number for number, each in _TRIBES.items() if each == name) % OTHER_TRIBE


def _empty_world(catalog: SaveCatalog, plan: Address) -> World:
    """Return the planned terrain, whatever else is wrong with the plan, or else an ocean."""
    save = None
    try:
        if plan["source"] == "random":
            save = start_game(catalog, plan | {"by_hand": False, "year": ""}).after
        elif plan["source"] != "sea":
            given = _given_world(catalog, plan)
            save = _save_with(given.tiles.layer("terrain"), given.game.map_seed)
    except CivError:
        pass
    if save is None:
        save = _save_with(bytes(islands([], 0).draft.tiles), 0)
    return {**world_of(save), "units": []}


def _civ_count(plan: Address) -> int:
    """Return the number of civs, which must be enough to include the player's slot."""
    return int(max(plan["civs"], plan["human"] % OTHER_TRIBE))


def _seed(plan: Address) -> int | None:
    if plan["source"] == "save":
        # The save's own seed keeps its resources and huts in place.
        return None
    seed = as_integer(str(plan.get("seed", 0)))
    if seed is None:
        raise CivError("the world number must be a whole number, such as 1234", "bad-value")
    return seed


def _island_starts(human: int, count: int) -> list[str]:
    others = [slot for slot in range(1, count + 1) if slot != human % OTHER_TRIBE]
    pairs = zip([human, *others], spread_out(count), strict=True)
    return [f"{_TRIBES[tribe]}@{place}" for tribe, place in pairs]


def _given_world(catalog: SaveCatalog, plan: Address) -> Save:
    if plan["source"] == "picture":
        if not plan.get("terrain"):
            raise CivError("choose a picture")
        return _save_with(base64.b64decode(plan["terrain"]), _seed(plan))
    if not plan.get("file"):
        raise CivError("choose a save")
    return load_quietly(catalog.path(plan["file"]))


def _save_with(terrain: bytes, seed: int | None) -> Save:
    save = blank_game(demo().edition)
    save.tiles.set_layer("terrain", terrain)
    save.game.map_seed = seed or 0
    return save
