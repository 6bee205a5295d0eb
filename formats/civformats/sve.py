"""Every variable of a game: the DOS game's SVE file, and the first part of a Windows SAV."""

from typing import Any, NamedTuple

from civformats.declare import Number, Part, Record, Table, Text, flag_per, flags, i8, i16, u8

CIV_SLOTS = 8
CITY_SLOTS = 128
UNIT_SLOTS = 128
UNIT_TYPES = 28
ADVANCES = 72
CONTINENTS = 16
HISTORY_SIZE = 4096
WIDTH, HEIGHT = 80, 50


def _per_civ(item: Any) -> Table:
    return Table(CIV_SLOTS, item, "civ")


_CIV_BITS = flag_per("civ", range(CIV_SLOTS), 1)
_CIV_MASK = flag_per("civ", range(CIV_SLOTS), 2)
_CIV_WORDS = _per_civ(i16())
_CIV_COUNTS = _per_civ(i16("count"))
_TYPE_TALLIES = _per_civ(Table(UNIT_TYPES, i16(), "unit_type"))
_CONTINENT_WORDS = _per_civ(Table(CONTINENTS, i16()))

_CITY_STATUS = flags(
    1, "disorder coastal garrison_flag river auto_build advance_stolen celebrating building_sold"
)
_WORKERS = Number(
    4,
    parts={
        **{tile: Part(1 << tile) for tile in range(21)},
        "specialist_count": Part(0x3F << 26, "count"),
    },
)
_SPECIALISTS = Number(2, parts={seat: Part(3 << 2 * seat, "specialist") for seat in range(8)})

CITY = Record(
    "buildings"
    / flag_per("building", range(1, 25), 4)
    * "the city's buildings; building n is bit n - 1",
    "x" / u8("x") * "the column on the map",
    "y" / u8("y") * "the row on the map",
    "status" / _CITY_STATUS * "flags; 0xFF: the slot is free and its other bytes are unused",
    "size" / i8("size") * "the number of citizens",
    "seen_size" / i8("count") * "the size as the player last saw it",
    "production"
    / i8("production")
    * "what it is building: 0..27 a unit, -1..-24 a building, -25..-45 a wonder",
    "trade" / i8() * "trade after corruption, which trade routes and Caravans use",
    "owner" / i8("civ") * "the owner's civ slot",
    "food" / i16() * "the food in storage",
    "shields"
    / i16("shields")
    * "the shields in storage; the game treats a value outside 0..999 as 0",
    "workers" / _WORKERS * "bits 0..20 are the tiles worked",
    "specialists"
    / _SPECIALISTS
    * "the first 8 specialists, two bits each: none, taxman, scientist, entertainer",
    "name_id" / u8() * "the city's entry in city_names",
    "routes" / Table(3, i8("city_or_none")) * "the city slots of its trade routes; -1 none",
    "garrison"
    / Table(2, u8("garrison"))
    * "the player's packed defenders, not in units: type, plus 64 for a veteran; 0xFF none",
)

_UNIT_STATUS = Number(
    1,
    parts={
        "sentry": Part(0x01),
        "fortifying": Part(0x04),
        "fortified": Part(0x08),
        "ai_flag": Part(0x10),
        "veteran": Part(0x20),
        "work": Part(0xC2, "work"),
    },
)

UNIT = Record(
    "status"
    / _UNIT_STATUS
    * "orders and flags; work is 0x02 road, 0x40 irrigate, 0x80 mine, 0xC0 fortress, 0x82 clean",
    "x" / u8("x") * "the column on the map",
    "y" / u8("y") * "the row on the map",
    "type"
    / i8("unit_type_or_none")
    * "the unit type; -1: the slot is free and its other bytes are unused",
    "moves" / u8() * "the moves left in this turn, in thirds",
    "fuel" / u8() * "turns of flight left, or of work done",
    "goto_x" / u8("x_or_none") * "the column of its destination; 0xFF: no order",
    "goto_y" / u8("y") * "the row of its destination",
    "heading" / u8() * "probably the direction of its last move; 0xFF in a new unit",
    "seen_by" / _CIV_BITS * "the civs that can see it",
    "next" / i8("unit_or_none") * "the next slot in the tile's circular unit stack; -1 if alone",
    "home" / i8("city_or_none") * "the city slot that supports it; -1 none",
)

_RELATION = flags(
    2, "contact peace alliance vendetta met fought embassy nuclear_known plans_war sneak_attack"
)
_OPTIONS = flags(
    2, "instant_advice autosave end_of_turn animations sound enemy_moves civilopedia_text palace"
)
_SPACESHIP_FLAGS = flags(
    2, " ".join(f"{state}_{slot}" for state in ("launched", "building") for slot in range(8))
)
_DISCOVERER = Number(2, parts={"first": Part(7, "civ_or_nobody")})


class Texts(NamedTuple):
    """The fields that hold names, which are all that differs between the editions' variables."""

    leader: Text
    name: Text
    adjective: Text
    city_name: Text
    unit_name: Text


def _unit_type(name: Text) -> Record:
    return Record(
        "name" / name * "the name that the game shows",
        "obsoleted_by" / i16("prerequisite") * "the advance that makes it obsolete; 127 never",
        "domain" / i16("domain") * "where it moves: 0 land, 1 air, 2 sea",
        "moves" / i16("byte") * "moves per turn",
        "fuel" / i16("byte") * "the turns that an aircraft can stay in the air",
        "attack" / i16("byte") * "attack strength",
        "defense" / i16("byte") * "defense strength",
        "cost" / i16("byte") * "the cost in rows of shields",
        "sight" / i16("byte") * "with bit 1 set, the unit can see two tiles away",
        "capacity" / i16("byte") * "the number of land units that a ship carries",
        "role" / i16("role") * "what the AI uses it for",
        "requires" / i16("prerequisite") * "the advance needed to build it; -1 none",
    )


def layout(texts: Texts, *header: Any) -> Record:
    """Declare all variables, with an edition's fields for names, after any fields of its own."""
    return Record(
        *header,
        "turn" / i16("count") * "the turn number; 0 is 4000 BC, which the game cannot load",
        "human" / i16("civ") * "the player's slot; 0 plays the barbarians",
        "human_mask" / _CIV_MASK * "the slots that the AI does not plan for: 1 << human",
        "map_seed" / Number(2) * "the seed that places special resources and huts",
        "year" / i16("year") * "the year; negative is BC",
        "difficulty" / i16("difficulty") * "the difficulty level",
        "active_mask" / _CIV_MASK * "the living civs",
        "researching"
        / i16("advance_or_none")
        * "the advance that the player is researching; -1 none",
        "leader" / _per_civ(texts.leader) * "the leader's name",
        "name" / _per_civ(texts.name) * "the civ's plural name, such as Romans",
        "adjective" / _per_civ(texts.adjective) * "the civ's adjective, such as Roman",
        "treasury" / _per_civ(i16("gold")) * "gold; the game caps it at 30000 each turn",
        "bulbs" / _per_civ(i16("bulbs")) * "research progress; it overflows near 32767",
        "units_active" / _TYPE_TALLIES * "units by type: a running tally, never recounted",
        "units_building" / _TYPE_TALLIES * "cached: cities building each type",
        "advance_count" / _CIV_COUNTS * "the number of advances that a civ knows",
        "advances"
        / _per_civ(flag_per("advance", range(ADVANCES), 10))
        * "the advances that a civ knows",
        "government" / _per_civ(i16("government")) * "the form of government",
        "continent_policy" / _CONTINENT_WORDS * "the AI's plan per continent",
        "diplomacy" / _per_civ(_per_civ(_RELATION)) * "[a][b] is how a regards b",
        "city_count" / _CIV_COUNTS * "cached: the number of cities",
        "unit_count" / _CIV_COUNTS * "cached: the number of units, without Settlers and Nuclear",
        "land_count" / _CIV_COUNTS * "cached: 4 x 4 blocks that hold a unit or city",
        "settler_count" / _CIV_COUNTS * "cached: the number of Settlers",
        "population" / _CIV_COUNTS * "cached: the sum of city sizes",
        "military_power" / _CIV_COUNTS * "cached: the sum of the units' attack and defense",
        "rank" / _per_civ(i16("rank")) * "cached: the civ's rank; 7 is strongest",
        "tax_rate" / _per_civ(i16("tenths")) * "the tax rate, in tenths",
        "score"
        / _CIV_WORDS
        * "a tally for the historians' lists; it is not the Civilization Score",
        "last_audience" / _CIV_WORDS * "turn of the last talk with the player; -1 and -2 occur",
        "start_x" / _per_civ(i16("x")) * "column of the start or of the latest capital",
        "tribe"
        / _per_civ(i16("tribe"))
        * "the tribe: slot or slot + 8; -1 for barbarians and unused slots",
        "continent_defense" / _CONTINENT_WORDS * "cached: defense strength per continent",
        "continent_attack" / _CONTINENT_WORDS * "cached: attack strength per continent",
        "continent_cities" / _CONTINENT_WORDS * "cached: cities per continent",
        "continent_size" / Table(64, i16()) * "the size of each continent in tiles; 16 are used",
        "ocean_size" / Table(64, i16()) * "the size of each ocean in tiles; 16 are used",
        "continent_sites" / Table(CONTINENTS, i16()) * "good city sites per continent",
        "power_graph" / Table(150, _per_civ(u8())) * "every 4 turns: rank score / 8, at most 255",
        "war_graph" / Table(150, _per_civ(_CIV_BITS)) * "every 4 turns: whom a civ is at war with",
        "cities" / Table(CITY_SLOTS, CITY, "city") * "the city slots of all civs",
        "unit_types"
        / Table(UNIT_TYPES, _unit_type(texts.unit_name), "unit_type")
        * "the rules for units",
        "units"
        / _per_civ(Table(UNIT_SLOTS, UNIT, "unit"))
        * "each civ's unit slots; the game fills 0..126",
        "explored"
        / Table(WIDTH, Table(HEIGHT, _CIV_BITS))
        * "the civs that have explored [x][y]; on a hut's tile, the barbarians' bit means no hut",
        "goal_kind"
        / _per_civ(Table(16, u8()))
        * "the kinds of the AI's map goals; 0 found a city, 0xFF unused",
        "goal_weight" / _per_civ(Table(16, u8())) * "the priorities of the AI's map goals",
        "goal_x" / _per_civ(Table(16, i8())) * "the columns of the AI's map goals",
        "goal_y" / _per_civ(Table(16, i8())) * "the rows of the AI's map goals",
        "discoverer"
        / Table(ADVANCES, _DISCOVERER, "advance")
        * "who learned an advance first, 0 nobody; bit 3 of entry n: unit type n was built",
        "kills" / _per_civ(_CIV_WORDS) * "[a][b] is how many of b's units a has destroyed",
        "city_names"
        / Table(256, texts.city_name)
        * "the names for cities, often padded with spaces",
        "history_length" / i16("count") * "bytes used in history",
        "history" / Table(HISTORY_SIZE, u8()) * "the event log",
        "wonders"
        / Table(22, i16("wonder_site"), "wonder")
        * "each wonder's city slot; -1 not built, 128 destroyed; entry 0 is unused",
        "units_lost" / _TYPE_TALLIES * "units lost by type, in fights that involve the player",
        "advance_source"
        / _per_civ(Table(ADVANCES, u8("source"), "advance"))
        * "the slot that it came from (own or 0: researched); 0xFE Great Library, 0xFF none",
        "polluted_tiles" / i16("count") * "the number of tiles with pollution",
        "warming_level" / i16() * "progress toward global warming, which happens above 16",
        "warming_count" / i16() * "how often global warming has happened",
        "options" / _OPTIONS * "the game's options menu",
        "land_paths" / Table(20, Table(13, u8())) * "the path grid of land units",
        "max_advance_count" / i16("count") * "probably the highest advance_count of any civ",
        "future_techs" / i16("count") * "the player's number of Future Technologies",
        "rule_flags" / Number(2) * "unknown; 15 in every save seen",
        "science_rate"
        / _per_civ(i16("tenths"))
        * "the science rate, in tenths; luxuries get 10 minus tax and science",
        "next_historian_turn" / i16() * "the turn of the next historian's report",
        "historian_points" / _CIV_WORDS * "probably a civ's points from the historians' reports",
        "spaceship"
        / _per_civ(Table(15, Table(12, u8())))
        * "the grid of spaceship parts; 0xFF empty",
        "spaceship_flags"
        / _SPACESHIP_FLAGS
        * "each spaceship's state; slot 0's two bits are game-state flags",
        "spaceship_success_human"
        / i16("percent")
        * "the chance that the player's ship lands, in percent",
        "spaceship_success_ai" / i16("percent") * "the chance that an AI's ship lands, in percent",
        "spaceship_arrival"
        / _per_civ(i16("year"))
        * "the year in which the spaceship lands; -1 none",
        "palace_levels"
        / Table(12, i16())
        * "the player's palace: entries 1..7 are wings (-1 none), and 9..11 gardens",
        "palace_styles" / Table(12, i16()) * "the style of each wing of the palace, 0..2",
        "city_site_x" / Table(256, u8()) * "the column of the city with each entry of city_names",
        "city_site_y" / Table(256, u8()) * "the row of the city with each entry of city_names",
        "palace_stage" / i16() * "how often the player's palace has been extended",
        "peace_turns" / i16() * "turns of world peace since 1 AD",
        "opponents" / i16("opponents") * "the number of AI players chosen at the start",
        "spaceship_population"
        / _CIV_WORDS
        * "the spaceship's habitation, which counts toward the score",
        "spaceship_launch" / _per_civ(i16("year")) * "the year in which the spaceship was launched",
        "tribe_mask" / _CIV_MASK * "set where the slot's first tribe was slot + 8",
    )
