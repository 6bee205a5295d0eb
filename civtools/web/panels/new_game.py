"""The New game panel: a world, its civs and its year, with a preview on the map.

The panel's address is the plan for the game. Besides the keys of `_DEFAULTS`, it can have:

seed: the number of a random world.
file: the key of the save whose map is used.
colors, tiles: a picture's groups of colors, and the index of each tile's group in base64.
terrain_N: the terrain that the group with the index N becomes.
by_hand: whether the civs are placed by clicks. They are then the `starts`, as TRIBE@X,Y.
at: the tile that was just clicked, where `tribe` is to start.
"""

import base64
from functools import lru_cache, partial

from civtools.analysis import palette
from civtools.common.errors import CivError
from civtools.common.name_match import as_integer
from civtools.editing.new.blank import blank_game
from civtools.editing.new.new import CIV_COUNTS, SEEDS, new
from civtools.editing.new.picture import GRID, Picture
from civtools.editing.new.started import Started
from civtools.editing.new.view import start_tables
from civtools.editing.new.world import generated, islands, random_seed, spread_out
from civtools.editing.samples import demo
from civtools.maps.viewer.world import world_of
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Difficulty
from civtools.output.document import Notice
from civtools.rules.spawn import OTHER_TRIBE
from civtools.rules.world.settings import SETTING_WORDS, read_settings
from civtools.save import Save
from civtools.web.catalog import SaveCatalog
from civtools.web.page import as_sentence, render
from civtools.web.panels.panel import Panel
from civtools.web.protocol import Address, encode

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
    placing_error = world_error = error = started = None
    ground = None
    try:
        ground = _ground(catalog, _DEFAULTS | plan)
    except CivError as refusal:
        world_error = as_sentence(refusal.cause)
    if tile := plan.pop("at", None):
        try:
            plan = _with_start(catalog, plan, tile)
        except CivError as refusal:
            placing_error = as_sentence(refusal.cause)
    at_sea = _starts_at_sea(plan, ground)
    try:
        started = start_game(catalog, plan)
    except CivError as refusal:
        error = "A civ is in the sea." if at_sea else as_sentence(refusal.cause)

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
        colors=[
            (color, f"terrain_{index}", plan[f"terrain_{index}"])
            for index, color in enumerate(plan.get("colors", ()))
        ],
        terrains=tables.TERRAIN,
        labels=catalog.labels,
        tribes=_TRIBES,
        civ_count=_civ_count(_DEFAULTS | plan),
        civ_counts={count: count for count in CIV_COUNTS},
        difficulties=Difficulty.titles(),
        world_error=world_error,
        placing_error=placing_error,
        error=None if world_error else error,
        at_sea=at_sea,
        started=started,
        details=started
        and [*start_tables(started), *(Notice(each, "") for each in started.remarks)],
    )
    if started:
        world, places = (
            world_of(started.after),
            [Position(each.x, each.y) for each in started.starts],
        )
    else:
        world = world_of(ground or _save_with(bytes(islands([], 0).draft.tiles), 0))
        places = [_place_of(start) for start in plan.get("starts", []) if plan.get("by_hand")]
    return Panel(
        "New game",
        html,
        highlighted=places,
        world=world,
        address=plan,
        picks="at" if plan.get("by_hand") else None,
    )


def picture_plan(picture: Picture) -> Address:
    """Return the keys of a plan that make a picture its world."""
    colors = [palette.css((red, green, blue)) for (red, green, blue), _ in picture.groups]
    terrains = {f"terrain_{index}": group.terrain for index, group in enumerate(picture.groups)}
    return {"colors": colors, "tiles": encode(picture.tiles), **terrains}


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
    starts = list(by_slot.values())
    placed = plan | {"starts": starts, "tribe": next_tribe}
    # This refuses a start in the ocean, or on top of another. Earlier ones may be in the sea now.
    stranded = _starts_at_sea(plan, _ground(catalog, _DEFAULTS | plan))
    others = [start for start in starts if start not in stranded]
    start_game(catalog, placed | {"year": "", "starts": others or starts})
    return placed


def _slot_of(start: str) -> int:
    name, _, _ = start.partition("@")
    return next(number for number, each in _TRIBES.items() if each == name) % OTHER_TRIBE


def _place_of(start: str) -> Position:
    return Position.parse(start.partition("@")[2])


def _starts_at_sea(plan: Address, ground: Save | None) -> list[str]:
    """Return the starts that were placed by hand, and that a change of the world has flooded."""
    if ground is None or not plan.get("by_hand"):
        return []
    return [start for start in plan.get("starts", []) if ground.tiles[_place_of(start)].is_ocean]


def _ground(catalog: SaveCatalog, plan: Address) -> Save | None:
    """Return a save with only the planned terrain. On a blank sea, that depends on the civs."""
    if plan["source"] == "sea":
        return None
    if plan["source"] == "random":
        return _random_ground(_seed(plan), *(plan[name] for name in _WORLD_SETTINGS))
    given = _given_world(catalog, plan)
    return _save_with(given.tiles.layer("terrain"), given.game.map_seed)


@lru_cache(maxsize=1)
def _random_ground(seed: int | None, *levels: int) -> Save:
    settings = read_settings(dict(zip(_WORLD_SETTINGS, levels, strict=True)))
    return _save_with(bytes(generated(settings, seed).draft.tiles), seed)


def _civ_count(plan: Address) -> int:
    """Return the number of civs, which must be enough to include the player's slot."""
    return int(max(plan["civs"], plan["human"] % OTHER_TRIBE))


def _seed(plan: Address) -> int | None:
    if plan["source"] == "save":
        # The save's own seed keeps its resources and huts in place.
        return None
    seed = as_integer(str(plan.get("seed", 0)))
    if seed not in SEEDS:
        raise CivError(
            f"the world number must be a whole number from 0 to {SEEDS[-1]}", "bad-value"
        )
    return seed


def _island_starts(human: int, count: int) -> list[str]:
    others = [slot for slot in range(1, count + 1) if slot != human % OTHER_TRIBE]
    pairs = zip([human, *others], spread_out(count), strict=True)
    return [f"{_TRIBES[tribe]}@{place}" for tribe, place in pairs]


def _given_world(catalog: SaveCatalog, plan: Address) -> Save:
    if plan["source"] == "picture":
        if not plan.get("tiles"):
            raise CivError("choose a picture")
        terrain = bytes(plan[f"terrain_{index}"] for index in base64.b64decode(plan["tiles"]))
        return _save_with(terrain, _seed(plan))
    if not plan.get("file"):
        raise CivError("choose a save")
    return catalog.load(plan["file"])


def _save_with(terrain: bytes, seed: int | None) -> Save:
    save = blank_game(demo().edition)
    save.tiles.set_layer("terrain", terrain)
    save.game.map_seed = seed or 0
    return save
