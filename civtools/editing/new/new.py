"""Setting up a new game, at its first turn or a later one."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.editing.civs import add_civ
from civtools.editing.new.blank import blank_game
from civtools.editing.new.started import Started, describe_new_game
from civtools.editing.new.world import NewWorld, generated, islands, read_world
from civtools.editing.samples import demo
from civtools.editing.terrain import Painter
from civtools.model import tables
from civtools.model.calendar import last_year, turn_of, year_of, year_text
from civtools.model.geometry import Position, Where
from civtools.model.ids import Difficulty
from civtools.model.lookup import place_of
from civtools.model.names import number_of
from civtools.model.save import SaveData
from civtools.rules.counters import refresh_counters
from civtools.rules.first_turn import advance_to_first_turn
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import OTHER_TRIBE
from civtools.rules.world.draft import WorldSettings
from civtools.rules.world.settings import read_settings
from civtools.rules.world.start_bonus import grant_start_bonus
from civtools.rules.world.starts import place_civs
from civtools.save import Save, SaveLike, opened
from civtools.storage.names import suffix_of

_OPTIONS = ("autosave", "animations", "sound", "enemy_moves", "civilopedia_text", "palace")
_CHIEFTAIN_GOLD = 50
_COPIED_FIELDS = ("unit_types", "city_names")
CIV_COUNTS = range(3, 8)
SEEDS = range(1 << 16)

# A mapping from tribes to tiles, or strings of the form TRIBE@X,Y.
Starts = Mapping[str, Where] | Iterable[str]


class Plan(NamedTuple):
    """The options for a new game's world and civs. With `settings`, the world is generated."""

    world: SaveLike | None
    settings: WorldSettings | None
    human: str | int | None
    civ_count: int | None
    seed: int | None


def new(
    starts: Starts = (),
    world: SaveLike | None = None,
    *,
    random: bool = False,
    land: str | int | None = None,
    temperature: str | int | None = None,
    climate: str | int | None = None,
    age: str | int | None = None,
    human: str | int | None = None,
    civs: int | None = None,
    like: SaveLike | None = None,
    difficulty: str | int = Difficulty.PRINCE,
    seed: int | None = None,
    year: str | int | None = None,
) -> Started:
    """Create a game that starts in 3980 BC, or in a later `year`.

    With `random`, the game's generator makes the world from `seed` and the four settings. Otherwise
    `world` is a save, a MAP, the game's MAP.PIC or an image. With neither, each civ gets an island.

    `starts` maps tribes to tiles, or lists them as `TRIBE@X,Y`. The first is the player's. Without
    it, the game's rules place `civs` civs (default 7), and the player has the tribe `human`
    (default Romans).

    Unit types and city names come from `like`, or else from the sample. `seed` also places
    resources and huts; it defaults to the seed of a save that is given as `world`.
    """
    asked = {"land": land, "temperature": temperature, "climate": climate, "age": age}
    given = {name: value for name, value in asked.items() if value is not None}
    if given and not random:
        raise CivError(f"{next(iter(given))} can be set only for a random world", "bad-argument")
    settings = read_settings(given) if random else None
    plan = Plan(world, settings, human, civs, seed)

    save = _blank_like(like)
    places = _read_starts(save, starts, world)
    _validate(plan, has_places=bool(places))
    ground = _ground_for(plan, places)
    _lay_world(save, ground)
    simulation = Simulation(save, ground.draft.rng.state)
    save.game.next_historian_turn = 80 + simulation.rng.roll(50)
    remarks = list(ground.remarks)
    if places:
        _place_by_hand(save, places)
    else:
        remarks += _place_at_random(simulation, plan, ground)
    save.human.tax_rate = save.human.science_rate = 5
    _set_difficulty(save, difficulty)
    refresh_counters(save)
    advance_to_first_turn(save)
    if year is not None:
        remarks += _start_in_year(save, number_of(save, "year", year))
    save.mark_as_result()
    remarks.append("Games made this way have not been tested in the DOS game.")
    return describe_new_game(save, remarks)


def _validate(plan: Plan, has_places: bool) -> None:
    has_world = plan.world is not None or plan.settings is not None
    if plan.world is not None and plan.settings is not None:
        raise CivError("choose a random world or a map, not both", "bad-argument")
    if has_places and (plan.human is not None or plan.civ_count is not None):
        cause = "give each civ's tile, or the player's tribe and the number of civs, not both"
        raise CivError(cause, "bad-argument")
    if not has_places and not has_world:
        cause = "no world was chosen. Use a random world or a map, or give each civ as TRIBE@X,Y"
        raise CivError(cause, "bad-syntax", subcode="no-world")
    if plan.seed is not None and plan.seed not in SEEDS:
        raise CivError(f"the seed must be 0..{SEEDS[-1]}, not {plan.seed}", "bad-value")


def _ground_for(plan: Plan, places: list[tuple[int, Position]]) -> NewWorld:
    if plan.settings is not None:
        return generated(plan.settings, plan.seed)
    if plan.world is not None:
        return read_world(plan.world, plan.seed)
    return islands((place for _, place in places), plan.seed)


def _lay_world(save: Save, ground: NewWorld) -> None:
    save.game.map_seed = ground.seed
    save.tiles.set_layer("terrain", bytes(ground.draft.tiles))
    save.tiles.set_layer("works2", bytes(ground.draft.river_bends))
    Painter(save).finish(everything=True)


def _set_human(save: SaveData, tribe: int) -> None:
    save.game.human = tribe % OTHER_TRIBE
    save.game.human_mask.become([save.game.human])


def _place_by_hand(save: Save, places: list[tuple[int, Position]]) -> None:
    human_tribe, _ = places[0]
    _set_human(save, human_tribe)
    for tribe, place in places:
        civ = add_civ(save, tribe, save.tiles[place])
        # The game never counts the first Settlers, and AI production depends on this count.
        civ.units_active.fill_bytes(0)
    # The game treats the slots above this count as never having been in play.
    save.game.opponents = max(1, *(civ.slot - 1 for civ in save.civs.nations if civ.active))


def _place_at_random(simulation: Simulation, plan: Plan, ground: NewWorld) -> list[str]:
    """Place the civs by the game's random rolls, and return remarks for the user."""
    save = simulation.save
    tribe = number_of(save, "tribe", plan.human or "Romans")
    civ_count = CIV_COUNTS[-1] if plan.civ_count is None else plan.civ_count
    _require_slot(tribe, civ_count)
    _set_human(save, tribe)
    save.game.opponents = civ_count - 1
    starts = place_civs(simulation, tribe, civ_count, ground.fixed_starts)
    grant_start_bonus(simulation, starts)
    if len(starts) < civ_count:
        return [f"The map has no room for {pluralize(civ_count - len(starts), 'more civ')}."]
    return []


def _require_slot(tribe: int, civ_count: int) -> None:
    if civ_count not in CIV_COUNTS:
        raise CivError(f"a game must have 3 to 7 civs, not {civ_count}", "bad-value")
    if tribe not in tables.TRIBES:
        raise CivError(f"unknown tribe {tribe}", "bad-value")
    slot = tribe % OTHER_TRIBE
    if slot > civ_count:
        name = tables.TRIBES[tribe].name
        raise CivError(f"the {name} need a game of at least {slot} civs", "bad-value")


def _set_difficulty(save: Save, difficulty: str | int) -> None:
    game = save.game
    game.difficulty, game.options = difficulty, _OPTIONS
    if game.difficulty not in list(Difficulty):
        raise CivError(f"unknown difficulty {difficulty}. Use Chieftain to Emperor", "bad-value")
    if game.difficulty == Difficulty.CHIEFTAIN:
        game.options.add("instant_advice")
        save.human.treasury = _CHIEFTAIN_GOLD


def _blank_like(like: SaveLike | None) -> Save:
    """Return a blank game with the edition, unit types and city names of another save."""
    if like is None:
        like = demo()
    with opened(like) as model:
        save = blank_game(model.edition)
        for name in _COPIED_FIELDS:
            member = model.edition.layout.members[name]
            span = slice(member.offset, member.offset + member.field.size)
            save.sve[span] = model.sve[span]
        return save


def _read_starts(save: Save, starts: Starts, world: SaveLike | None) -> list[tuple[int, Position]]:
    """Parse the starts into tribes and their tiles."""
    if isinstance(starts, str):
        starts = [starts]
    pairs: list[tuple[str, Where]] = []
    if isinstance(starts, Mapping):
        pairs += starts.items()
    else:
        for text in starts:
            tribe, _, place = text.partition("@")
            pairs.append((tribe, place))
    if not all(place for _, place in pairs):
        raise CivError(
            "a civ has no tile. Give each as TRIBE@X,Y, such as Romans@10,20", "bad-syntax"
        )
    return [(number_of(save, "tribe", tribe), _place_on(world, place)) for tribe, place in pairs]


def _place_on(world: SaveLike | None, place: Where) -> Position:
    """Parse a tile. If the world comes from a save, a city name is accepted too."""
    is_a_save = isinstance(world, Save) or (world and suffix_of(Path(world).name))
    if world is None or not is_a_save or "," in str(place):
        return Position.of(place)
    with opened(world) as source:
        return place_of(source, place)


def _start_in_year(save: Save, year: int) -> list[str]:
    """Set the year and its turn, and return remarks for the user."""
    game = save.game
    end = last_year(game.difficulty)
    if not year_of(1) <= year < end:
        first, last = year_text(year_of(1)), year_text(end - 1)
        cause = f"the year must be {first} to {last} at this difficulty, not {year_text(year)}"
        raise CivError(cause, "bad-value")
    turn = turn_of(year)
    if turn is None:
        later = next(turn for turn in count() if year_of(turn) > year)
        choices = f"{year_text(year_of(later - 1))} or {year_text(year_of(later))}"
        raise CivError(f"the calendar skips {year_text(year)}. Use {choices}", "bad-value")
    game.turn = turn
    game.year = year
    if turn >= 30 * (5 - game.difficulty):
        return [f"Barbarians are active by {year_text(year)}, and no civ has a defender yet."]
    return []
