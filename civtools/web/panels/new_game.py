"""The New game panel: a world, its civs and its year, with a preview on the map."""

from collections.abc import Mapping

from civtools.common.errors import CivError
from civtools.editing.new.new import CIV_COUNTS
from civtools.editing.new.picture import GRID
from civtools.editing.new.started import Started
from civtools.editing.new.world import random_seed
from civtools.maps.viewer.types import World
from civtools.maps.viewer.world import world_of
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Difficulty
from civtools.rules.spawn import OTHER_TRIBE
from civtools.rules.world.settings import SETTING_WORDS
from civtools.web import new_games
from civtools.web.catalog import SaveCatalog
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.compare import save_names
from civtools.web.protocol_addresses import NewGameAddress, Parameter, WorldSource
from civtools.web.protocol_blocks import Block, Cell

_SOURCES: dict[WorldSource, str] = {
    "random": "Random",
    "sea": "Blank sea",
    "picture": "A picture",
    "save": "A save's map",
}
_TRIBES = {number: tribe.name for number, tribe in tables.TRIBES.items()}


def new_game_panel(catalog: SaveCatalog, asked: NewGameAddress) -> Panel:
    """Show the choices for a new game, and the game that they give."""
    plan = asked.copy()
    plan.setdefault("seed", random_seed())
    problems: list[Block] = []
    try:
        plan = _with_click(catalog, plan)
    except CivError as error:
        problems.append(blocks.problem(error))
    plan.pop("at", None)

    try:
        started = new_games.start_planned_game(catalog, plan)
        world = world_of(started.after)
        lit = [Position(start.x, start.y) for start in started.starts]
        result = _starts(started)
    except CivError as error:
        world = _world_alone(catalog, plan)
        lit = []
        result = problems or [blocks.problem(error)]
        problems = []

    content = [*_world_choices(catalog, plan), *_civ_choices(plan), *_rules(plan), *problems]
    picks: Parameter | None = "at" if plan.get("by_hand") else None
    return Panel("New game", [*content, *result], lit, world=world, address=plan, picks=picks)


def _with_click(catalog: SaveCatalog, plan: NewGameAddress) -> NewGameAddress:
    """Put the chosen tribe on the tile that was clicked, and go on to the next tribe."""
    if "at" not in plan:
        return plan
    tribe = plan.get("tribe", new_games.ROMANS)
    by_slot = {_slot_of(start): start for start in plan.get("starts", [])}
    by_slot[tribe % OTHER_TRIBE] = f"{_TRIBES[tribe]}@{plan['at']}"
    following = next((each for each in _TRIBES if each % OTHER_TRIBE not in by_slot), tribe)
    placed: NewGameAddress = {**plan, "starts": list(by_slot.values()), "tribe": following}
    # This refuses a start in the sea, or one on top of another.
    new_games.start_planned_game(catalog, {**placed, "year": ""})
    return placed


def _slot_of(start: str) -> int:
    name, _, _ = start.partition("@")
    return next(number for number, each in _TRIBES.items() if each == name) % OTHER_TRIBE


def _world_alone(catalog: SaveCatalog, plan: NewGameAddress) -> World:
    try:
        save = new_games.bare_world(catalog, plan)
    except CivError:
        save = new_games.bare_world(catalog, {"name": "new", "source": "sea"})
    return {**world_of(save), "units": []}


def _world_choices(catalog: SaveCatalog, plan: NewGameAddress) -> list[Block]:
    chosen = plan.get("source", "random")
    # Starts that were placed on one world mean nothing on another.
    fresh: NewGameAddress = {**plan, "starts": [], "tribe": new_games.ROMANS}
    sources = blocks.switch(
        {title: {**fresh, "source": source} for source, title in _SOURCES.items()}, _SOURCES[chosen]
    )
    content: list[Block] = [blocks.heading("The world"), sources]
    match chosen:
        case "random":
            another = blocks.button("Another world", {**fresh, "seed": random_seed()})
            content += [
                blocks.choice("Land mass", "land", plan.get("land", 1), _levels("land")),
                blocks.choice(
                    "Temperature", "temperature", plan.get("temperature", 1), _levels("temperature")
                ),
                blocks.choice("Climate", "climate", plan.get("climate", 1), _levels("climate")),
                blocks.choice("Age", "age", plan.get("age", 1), _levels("age")),
                blocks.text_box("World number", "seed", str(plan["seed"])),
                blocks.row(another),
            ]
        case "sea":
            content.append(blocks.text("Each civ gets an island. You paint the rest.", "soft"))
        case "picture":
            advice = "Each colour becomes the nearest terrain: blue is sea, and green is land."
            content += [blocks.row({"type": "picture", "size": GRID}), blocks.text(advice, "soft")]
        case "save":
            content.append(
                blocks.choice("Map of", "file", plan.get("file", ""), save_names(catalog))
            )
            content.append(blocks.row({"type": "browse"}))
    return content


def _levels(setting: str) -> Mapping[int, str]:
    return {level: word.capitalize() for level, word in enumerate(SETTING_WORDS[setting])}


def _civ_choices(plan: NewGameAddress) -> list[Block]:
    by_hand = plan.get("by_hand", False)
    ways = blocks.switch(
        {"Placed for you": {**plan, "by_hand": False}, "By a click": {**plan, "by_hand": True}},
        "By a click" if by_hand else "Placed for you",
    )
    content: list[Block] = [blocks.heading("The civs"), ways]
    if not by_hand:
        counts = {count: str(count) for count in CIV_COUNTS}
        return [
            *content,
            blocks.choice("You play", "human", plan.get("human", new_games.ROMANS), _TRIBES),
            blocks.choice("Civs in all", "civs", new_games.civ_count(plan), counts),
        ]
    advice = "You play the first that you place. Two tribes of one colour replace each other."
    content += [
        blocks.choice("A click places", "tribe", plan.get("tribe", new_games.ROMANS), _TRIBES),
        blocks.text(advice, "soft"),
    ]
    if plan.get("starts"):
        fewer: NewGameAddress = {**plan, "starts": plan["starts"][:-1]}
        content.append(blocks.row(blocks.button("Take the last one back", fewer)))
    return content


def _rules(plan: NewGameAddress) -> list[Block]:
    level = plan.get("difficulty", int(Difficulty.PRINCE))
    return [
        blocks.choice("Difficulty", "difficulty", level, Difficulty.titles()),
        blocks.text_box("Year", "year", plan.get("year") or new_games.FIRST_YEAR),
    ]


def _starts(started: Started) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            blocks.spot(start.tribe, [(start.x, start.y)]),
            each.land,
            each.food,
            each.shields,
            each.trade,
        ]
        for start, each in zip(started.starts, started.surroundings, strict=True)
    ]
    return [
        blocks.table(("Start", "Land", "Food", "Shields", "Trade"), rows),
        *(blocks.text(line, "soft") for line in (*started.gifts, *started.remarks)),
        {"type": "row", "blocks": [{"type": "start", "text": "Start this game"}], "tone": "pinned"},
    ]
