"""Starting the game that the New game panel describes."""

import base64
from functools import partial

from civtools.common.errors import CivError
from civtools.common.name_match import as_integer
from civtools.editing.new.blank import blank_game
from civtools.editing.new.new import CIV_COUNTS, new
from civtools.editing.new.started import Started
from civtools.editing.new.world import islands, spread_out
from civtools.editing.samples import demo
from civtools.model import tables
from civtools.model.ids import Difficulty
from civtools.rules.spawn import OTHER_TRIBE
from civtools.save import Save, load_quietly
from civtools.web.catalog import SaveCatalog
from civtools.web.protocol_addresses import NewGameAddress

ROMANS = 1
NORMAL = 1
FIRST_YEAR = "3980 BC"


def start_planned_game(catalog: SaveCatalog, plan: NewGameAddress) -> Started:
    """Start a game as it is planned, or say what the plan still lacks."""
    start = partial(
        new,
        difficulty=plan.get("difficulty", Difficulty.PRINCE),
        seed=_seed(plan),
        year=plan.get("year") or FIRST_YEAR,
    )
    human = plan.get("human", ROMANS)
    source = plan.get("source", "random")
    if source == "random":
        start = partial(
            start,
            random=True,
            land=plan.get("land", NORMAL),
            temperature=plan.get("temperature", NORMAL),
            climate=plan.get("climate", NORMAL),
            age=plan.get("age", NORMAL),
        )
    elif source != "sea":
        start = partial(start, world=_given_world(catalog, plan))

    if plan.get("by_hand"):
        if not plan.get("starts"):
            raise CivError("click the map where the first civ starts")
        return start(plan["starts"])
    if source == "sea":
        return start(_island_starts(human, civ_count(plan)))
    return start(human=human, civs=civ_count(plan))


def bare_world(catalog: SaveCatalog, plan: NewGameAddress) -> Save:
    """Give a save that has the planned terrain, whatever else is wrong with the plan."""
    source = plan.get("source", "random")
    if source == "sea":
        return _save_with(bytes(islands([], 0).draft.tiles), _seed(plan))
    if source == "random":
        return start_planned_game(catalog, {**plan, "by_hand": False, "year": ""}).after
    world = _given_world(catalog, plan)
    return _save_with(world.tiles.layer("terrain"), world.game.map_seed)


def civ_count(plan: NewGameAddress) -> int:
    """Give the number of civs, which is at least that of the human's slot."""
    return max(plan.get("civs", CIV_COUNTS[-1]), plan.get("human", ROMANS) % OTHER_TRIBE)


def _seed(plan: NewGameAddress) -> int | None:
    if plan.get("source") == "save":
        # The save's own keeps its resources and huts where they are.
        return None
    seed = as_integer(str(plan.get("seed", 0)))
    if seed is None:
        raise CivError("a world's number is a whole number, such as 1234", "bad-value")
    return seed


def _island_starts(human: int, count: int) -> list[str]:
    others = [slot for slot in range(1, count + 1) if slot != human % OTHER_TRIBE]
    pairs = zip([human, *others], spread_out(count), strict=True)
    return [f"{tables.TRIBES[tribe].name}@{place}" for tribe, place in pairs]


def _given_world(catalog: SaveCatalog, plan: NewGameAddress) -> Save:
    if plan.get("source") == "picture":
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
