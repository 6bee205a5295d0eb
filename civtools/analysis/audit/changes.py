"""Audit rules that compare two saves: what cannot change, and how much the player can gain."""

from civformats.history import Kind
from civformats.sve import HEIGHT
from civtools.analysis.audit.context import SavePair, army
from civtools.analysis.audit.rule import Need, Rules, Violations
from civtools.analysis.audit.world import differing_places
from civtools.common.wording import join_and, join_some, pluralize
from civtools.model.ids import Building, UnitId
from civtools.model.stock_units import StockUnit
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN

RULES = Rules[SavePair]()
_SETTINGS = {
    "map_seed": "The map's seed",
    "difficulty": "The difficulty",
    "opponents": "The number of rivals",
    "human": "The player's civ slot",
}

_COMPARABLE = (Need.EARLIER, Need.SAME_PLAYTHROUGH, Need.NEVER_REBELS)
# Settlers can join a city up to this size.
_LARGEST_BY_JOINING = 10


@RULES.impossible(Need.EARLIER)
def setting_changed(pair: SavePair) -> Violations:
    """Find a change to the game's initial settings or unit types."""
    for field, subject in _SETTINGS.items():
        was, now = getattr(pair.old.game, field), getattr(pair.new.game, field)
        if was != now:
            yield (
                f"game.{field}",
                f"{subject} is {getattr(now, 'title', now)}, but was {getattr(was, 'title', was)} "
                "in the earlier save. Normal play never changes it.",
            )
    for old_type, new_type in zip(pair.old.unit_types, pair.new.unit_types, strict=True):
        changed = [
            field
            for field in StockUnit._fields
            if getattr(old_type, field) != getattr(new_type, field)
        ]
        if changed:
            yield (
                f"unit_types.{new_type.slot}",
                f"The unit type {new_type.name} has changed since the earlier save "
                f"({join_and(changed)}). Normal play never changes this.",
            )


@RULES.impossible(Need.EARLIER, Need.MAP)
def terrain_changed(pair: SavePair) -> Violations:
    """Find terrain changes that neither Settlers nor global warming can make."""
    unexplained = []
    for place in differing_places(pair.old, pair.new, "terrain"):
        was, now = pair.old.tiles[place], pair.new.tiles[place]
        is_touched = was.is_touched or now.is_touched
        if not is_touched or {was.terrain, now.terrain} - CHANGEABLE_TERRAIN:
            unexplained.append((place, f"{place} from {was.terrain.title} to {now.terrain.title}"))
    if unexplained:
        first_place, _ = unexplained[0]
        yield (
            f"tiles.{first_place}.terrain",
            f"Since the earlier save, terrain has changed on {pluralize(len(unexplained), 'tile')} "
            f"without a cause in play: {join_some((text for _, text in unexplained), 3)}.",
        )
    rescored = differing_places(pair.old, pair.new, "site_score")
    if inner := [place for place in rescored if 2 <= place.y < HEIGHT - 2]:
        yield (
            f"tiles.{inner[0]}.site_score",
            f"The scores of {pluralize(len(inner), 'city site')} differ from the earlier save's, "
            f"starting at {inner[0]}. The game scores sites only once, in 4000 BC.",
        )


@RULES.impossible(*_COMPARABLE)
def gold_gain(pair: SavePair) -> Violations:
    """Find more new gold in the world than taxes, huts, Caravans and sales can supply."""
    turns = pair.turns
    saves = (pair.old, pair.new)
    cities = max(len(save.cities) for save in saves)
    citizens = max(sum(city.size for city in save.cities) for save in saves)
    caravans = sum(army(civ)[UnitId.CARAVAN] for civ in pair.old.civs)
    windfalls = 1000 + 50 * pair.huts + 800 * caravans
    sales = 320 * pair.own_cities * (turns + 1)
    most = windfalls + sales + turns * (1000 + 40 * citizens + 150 * cities)
    if _new_gold(pair) > most:
        facts = f"The world's treasuries have gained {_new_gold(pair):,} gold"
        yield _gold_path(pair), _excess_message(pair, facts, f"The maximum is {most:,}")


@RULES.unusual(*_COMPARABLE)
def fast_gold(pair: SavePair) -> Violations:
    """Find more new gold for the player than was observed in played games."""
    old, new = pair.old.human, pair.new.human
    citizens = max(sum(city.size for city in civ.cities) for civ in (old, new))
    usual = 1000 + pair.turns * (50 + 5 * citizens)
    gained = new.treasury - old.treasury
    if min(gained, _new_gold(pair)) > usual:
        facts = f"The {new.title} have gained {gained:,} gold that no rival lost"
        yield _gold_path(pair), _excess_message(pair, facts, f"The usual limit is {usual:,}")


def _new_gold(pair: SavePair) -> int:
    """Return the gold gained by all civs together, since plunder and tribute only move gold."""
    was, now = (sum(civ.treasury for civ in save.civs) for save in (pair.old, pair.new))
    return now - was


def _gold_path(pair: SavePair) -> str:
    return f"civs.{pair.new.game.human}.treasury"


@RULES.impossible(*_COMPARABLE, Need.NO_LIBRARY_BUG)
def advance_gain(pair: SavePair) -> Violations:
    """Find more than one new advance per city per turn."""
    most = pair.turns * pair.own_cities
    yield from _research_beyond(pair, most, f"Their cities can research at most {most}")


@RULES.unusual(*_COMPARABLE, Need.NO_LIBRARY_BUG)
def fast_research(pair: SavePair) -> Violations:
    """Find more than one new advance per turn."""
    usual = pair.turns + 1
    yield from _research_beyond(pair, usual, f"The usual limit is {usual}")


def _research_beyond(pair: SavePair, most: int, limit: str) -> Violations:
    human = pair.new.human
    if pair.researched > most:
        facts = f"The {human.title} have researched {pluralize(pair.researched, 'advance')}"
        yield f"civs.{human.slot}.advances", _excess_message(pair, facts, limit)


@RULES.impossible(*_COMPARABLE, Need.NO_LIBRARY_BUG)
def unit_gain(pair: SavePair) -> Violations:
    """Find more new units than cities and huts can supply. Bribes and captures disable this."""
    old_army, human = army(pair.old.human), pair.new.human
    can_bribe = pair.turns > 0 and pair.later.could_have(UnitId.DIPLOMAT)
    if can_bribe or old_army[UnitId.DIPLOMAT] or pair.new_by_human(Kind.CITY_CAPTURED):
        return
    settled = len(pair.new_by_human(Kind.CITY_FOUNDED))
    gained = army(human).total() - old_army.total() + settled
    most = pair.turns * pair.own_cities + pair.huts
    if gained > most:
        facts = f"The {human.title} have gained {pluralize(gained, 'unit')}"
        limit = f"Their cities and huts can supply at most {most}"
        yield f"civs.{human.slot}.units", _excess_message(pair, facts, limit)


@RULES.impossible(*_COMPARABLE)
def city_gain(pair: SavePair) -> Violations:
    """Find cities that have grown or built more than the elapsed turns allow."""
    for was, now in pair.same_cities():
        largest = max(was.size, _LARGEST_BY_JOINING) + 2 * pair.turns
        if now.size > largest:
            facts = f"{now.title} has grown from size {was.size} to {now.size}"
            limit = f"The maximum is size {largest}"
            yield f"cities.{now.slot}.size", _excess_message(pair, facts, limit)
        built = sorted(set(now.buildings) - set(was.buildings) - {Building.PALACE})
        if len(built) > pair.turns:
            facts = f"{now.title} has gained {join_some(building.title for building in built)}"
            limit = "A city can finish only one building per turn"
            yield f"cities.{now.slot}.buildings", _excess_message(pair, facts, limit)


@RULES.unusual(*_COMPARABLE)
def fast_growth(pair: SavePair) -> Violations:
    """Find cities that have grown more than the elapsed turns and Settlers can explain."""
    settlers = {civ.slot: army(civ)[UnitId.SETTLERS] for civ in pair.old.civs}
    for was, now in pair.same_cities():
        usual = was.size + 2 * pair.turns + settlers[now.owner]
        if now.size > usual:
            facts = f"{now.title} has grown from size {was.size} to {now.size}"
            limit = f"The usual limit is {usual}"
            yield f"cities.{now.slot}.size", _excess_message(pair, facts, limit)


def _excess_message(pair: SavePair, facts: str, limit: str) -> str:
    span = f"in {pluralize(pair.turns, 'turn')}"
    if pair.turns == 0:
        span = "within one turn"
    earlier = pair.old.path.name if pair.old.path else "the earlier save"
    return f"{facts} {span}. {limit}, assuming that play continued from {earlier}."
