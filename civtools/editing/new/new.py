"""A game at its first turn, or at a later one."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.wording import pluralize
from civtools.editing import civs
from civtools.editing.new.blank import blank_game
from civtools.editing.new.ground import Ground, generated, islands, read_world
from civtools.editing.new.started import Started, describe_new_game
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
from civtools.rules.opening import open_first_turn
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
_BORROWED = ("unit_types", "city_names")
CIV_COUNTS = range(3, 8)
_SEEDS = range(1 << 16)

# Tribes with their tiles, or texts of the form TRIBE@X,Y.
Starts = Mapping[str, Where] | Iterable[str]


class Plan(NamedTuple):
    """All that is asked of a new game. With `settings`, its world is generated."""

    starts: Starts
    world: SaveLike | None
    settings: WorldSettings | None
    human: str | int | None
    civ_count: int | None
    like: SaveLike | None
    difficulty: str | int
    seed: int | None
    year: str | int | None


def start_game(plan: Plan) -> Started:
    """Set up a world and its civs, ready for the first turn."""
    save = _blank_like(plan.like)
    places = _read_starts(save, plan.starts, plan.world)
    _refuse_contradictions(plan, has_places=bool(places))
    ground = _ground_for(plan, places)
    _lay_world(save, ground)
    play = Simulation(save, ground.draft.dice.state)
    save.game.next_historian_turn = 80 + play.dice.roll(50)
    remarks = list(ground.remarks)
    if places:
        _place_by_hand(save, places)
    else:
        remarks += _place_as_the_game_does(play, plan, ground)
    save.human.tax_rate = save.human.science_rate = 5
    _set_difficulty(save, plan.difficulty)
    refresh_counters(save)
    open_first_turn(save)
    if plan.year is not None:
        remarks += start_in_year(save, number_of(save, "year", plan.year))
    save.mark_as_result()
    remarks.append("No game made this way has been loaded in the DOS game yet.")
    return describe_new_game(save, remarks)


def _refuse_contradictions(plan: Plan, has_places: bool) -> None:
    has_world = plan.world is not None or plan.settings is not None
    if plan.world is not None and plan.settings is not None:
        raise CivError("the world is either random or from a map, not both", "bad-argument")
    if has_places and (plan.human is not None or plan.civ_count is not None):
        cause = "either give each civ its tile, or give the human's tribe and the number of civs"
        raise CivError(cause, "bad-argument")
    if not has_places and not has_world:
        cause = "ask for a random world, give a map, or give each civ as TRIBE@X,Y"
        raise CivError(cause, "bad-syntax")
    if plan.seed is not None and plan.seed not in _SEEDS:
        raise CivError(f"a seed is 0..{_SEEDS[-1]}, not {plan.seed}", "bad-value")


def _ground_for(plan: Plan, places: list[tuple[int, Position]]) -> Ground:
    if plan.settings is not None:
        return generated(plan.settings, plan.seed)
    if plan.world is not None:
        return read_world(plan.world, plan.seed)
    return islands((place for _, place in places), plan.seed)


def _lay_world(save: Save, ground: Ground) -> None:
    save.game.map_seed = ground.seed
    save.tiles.set_layer("terrain", bytes(ground.draft.tiles))
    save.tiles.set_layer("works2", bytes(ground.draft.river_bends))
    Painter(save).finish(everything=True)


def _seat_human(save: SaveData, tribe: int) -> None:
    save.game.human = tribe % OTHER_TRIBE
    save.game.human_mask.become([save.game.human])


def _place_by_hand(save: Save, places: list[tuple[int, Position]]) -> None:
    human_tribe, _ = places[0]
    _seat_human(save, human_tribe)
    for tribe, place in places:
        civ = civs.add_civ(save, tribe, save.tiles[place])
        # The game never counts the first Settlers, and the computer builds by this tally.
        civ.units_active.fill_bytes(0)
    # The game takes the slots above this count for ones that were never in play.
    save.game.opponents = max(1, *(civ.slot - 1 for civ in save.civs.nations if civ.active))


def _place_as_the_game_does(play: Simulation, plan: Plan, ground: Ground) -> list[str]:
    """Place the civs by the dice, and return what to say."""
    save = play.save
    tribe = number_of(save, "tribe", plan.human or "Romans")
    civ_count = CIV_COUNTS[-1] if plan.civ_count is None else plan.civ_count
    _require_seat(tribe, civ_count)
    _seat_human(save, tribe)
    save.game.opponents = civ_count - 1
    starts = place_civs(play, tribe, civ_count, ground.fixed_starts)
    grant_start_bonus(play, starts)
    if len(starts) < civ_count:
        return [f"The map has no room for {pluralize(civ_count - len(starts), 'more civ')}."]
    return []


def _require_seat(tribe: int, civ_count: int) -> None:
    if civ_count not in CIV_COUNTS:
        raise CivError(f"a game has 3 to 7 civs, not {civ_count}", "bad-value")
    if tribe not in tables.TRIBES:
        raise CivError(f"there is no tribe {tribe}", "bad-value")
    slot = tribe % OTHER_TRIBE
    if slot > civ_count:
        name = tables.TRIBES[tribe].name
        raise CivError(f"the {name} are only in games of {slot} civs or more", "bad-value")


def _set_difficulty(save: Save, difficulty: str | int) -> None:
    game = save.game
    game.difficulty, game.options = difficulty, _OPTIONS
    if game.difficulty not in list(Difficulty):
        raise CivError(f"there is no difficulty {difficulty}", "bad-value")
    if game.difficulty == Difficulty.CHIEFTAIN:
        game.options.add("instant_advice")
        save.human.treasury = _CHIEFTAIN_GOLD


def _blank_like(like: SaveLike | None) -> Save:
    """Make a blank game with the edition, unit types and city names of another."""
    if like is None:
        like = demo()
    with opened(like) as model:
        save = blank_game(model.edition)
        for name in _BORROWED:
            member = model.edition.layout.members[name]
            span = slice(member.offset, member.offset + member.field.size)
            save.sve[span] = model.sve[span]
        return save


def _read_starts(save: Save, starts: Starts, world: SaveLike | None) -> list[tuple[int, Position]]:
    """Read the starts as tribes and their tiles."""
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
        raise CivError("give each civ as TRIBE@X,Y", "bad-syntax")
    return [(number_of(save, "tribe", tribe), _place_on(world, place)) for tribe, place in pairs]


def _place_on(world: SaveLike | None, place: Where) -> Position:
    """Read a tile. Where the world is that of a save, the name of one of its cities will do."""
    is_a_save = isinstance(world, Save) or (world and suffix_of(Path(world).name))
    if world is None or not is_a_save or "," in str(place):
        return Position.of(place)
    with opened(world) as source:
        return place_of(source, place)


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
    """Start a game, in 3980 BC or in a later `year`.

    With `random`, the game's own generator makes the world, from `seed` and the four settings. Else
    `world` is a save, a MAP, the game's MAP.PIC or a picture. With neither, each civ has an island.

    `starts` maps tribes to tiles, or is `TRIBE@X,Y` texts, the human's first. Without it, the
    game's rules place 7 `civs`, and the `human` plays the Romans, unless those two say otherwise.

    Unit types and city names come from `like`, or else from the sample. `seed` also places
    resources and huts; a save as `world` brings its own.
    """
    asked = {"land": land, "temperature": temperature, "climate": climate, "age": age}
    given = {name: value for name, value in asked.items() if value is not None}
    if given and not random:
        raise CivError(f"{next(iter(given))} is a setting of a random world", "bad-argument")
    settings = read_settings(given) if random else None
    return start_game(Plan(starts, world, settings, human, civs, like, difficulty, seed, year))


def start_in_year(save: Save, year: int) -> list[str]:
    """Set the year and its turn, and return what the game's maker should know."""
    game = save.game
    end = last_year(game.difficulty)
    if not year_of(1) <= year < end:
        first, last = year_text(year_of(1)), year_text(end - 1)
        cause = f"at this difficulty a game starts from {first} to {last}, not in {year_text(year)}"
        raise CivError(cause, "bad-value")
    turn = turn_of(year)
    if turn is None:
        later = next(turn for turn in count() if year_of(turn) > year)
        choices = f"{year_text(year_of(later - 1))} or {year_text(year_of(later))}"
        raise CivError(f"no turn falls in {year_text(year)}: take {choices}", "bad-value")
    game.turn = turn
    game.year = year
    if turn >= 30 * (5 - game.difficulty):
        return [f"Barbarians raid in {year_text(year)}, and no civ has a defender yet."]
    return []
