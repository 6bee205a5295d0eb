"""The codes of `check`: what each means, and how much it matters."""

from typing import Literal, NamedTuple, get_args

Severity = Literal["error", "warning", "note"]
# The worst comes first.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

# Scripts rely on these codes: never rename one.
CODES: dict[str, tuple[Severity, str]] = {
    "unreadable": ("error", "a file cannot be read as an SVE or a MAP"),
    "sector-blank": (
        "error",
        "512 bytes of the SVE are all 0x00 or all 0xFF, where that cannot be",
    ),
    "sector-overwritten": ("error", "other fields show that 512 bytes of the SVE were overwritten"),
    "text-mode": ("error", "the SVE went through a text-mode transfer"),
    "bytes-shifted": ("error", "bytes were inserted into the SVE, or removed from it"),
    "library-overflow": ("error", "the Great Library bug has overwritten advances and diplomacy"),
    "turn-year": ("error", "the turn and the year are far apart"),
    "advance-mismatch": ("error", "a civ's advances contradict their count or sources"),
    "name-blank": ("error", "the name of a civ or a city is erased"),
    "treasury-swapped": ("error", "the treasuries have their two bytes swapped"),
    "counter-mismatch": ("error", "a cached counter is impossibly high, or 0 for every civ"),
    "turn-zero": ("error", "it is turn 0, at which the game starts a new one on loading"),
    "human-lost": ("error", "the human has no city and no Settlers, or never gets a turn"),
    "game-range": ("error", "the difficulty, research or number of opponents cannot be"),
    "human-range": ("error", "the human's slot does not exist"),
    "civ-tribe": ("error", "a slot has a tribe that it cannot have"),
    "civ-range": ("error", "a government, start column or advance source does not exist"),
    "civ-rates": ("error", "a rate is below 0, or the rates come to more than 10 tenths"),
    "unit-type-range": ("error", "a unit type has a garbled name, or impossible numbers"),
    "city-owner": ("error", "a city's owner does not exist"),
    "city-position": ("error", "a city is off the map, or shares its tile with another"),
    "city-size": ("error", "a city has a size outside 1..62"),
    "city-production": ("error", "a city builds something that does not exist"),
    "city-garrison": ("error", "a packed defender is of no known type"),
    "city-at-sea": ("error", "a city stands on Ocean"),
    "city-route": ("error", "a trade route leads to no city"),
    "wonder-site": ("error", "a wonder stands in no city"),
    "unit-type": ("error", "a unit is of no known type"),
    "unit-position": ("error", "a unit is off the map, or is ordered to go there"),
    "unit-home": ("error", "a unit's home is no city"),
    "ring-broken": ("error", "the units on a tile do not form one ring"),
    "ring-mixed": ("error", "a ring leads to a unit on another tile"),
    "history-broken": ("error", "the history does not parse to its stated length"),
    "history-range": ("error", "a history entry names a civ, place or thing that does not exist"),
    "tile-range": ("error", "a tile has an unknown terrain or continent number"),
    "terrain-overwritten": ("error", "stray bytes cover a rectangle of the terrain"),
    "city-without-tile": ("error", "a city's tile has no city on the map"),
    "tile-without-city": ("error", "the map shows a city where there is none"),
    "map-mismatch": ("error", "the MAP belongs to another game or turn"),
    "ghost-flag": ("warning", "the map shows a unit where there is none"),
    "missing-flag": ("warning", "the map does not show a unit, or shows it as another civ's"),
    "city-mark": ("warning", "a city's tile is marked for another civ"),
    "unit-adrift": ("warning", "a land unit is at sea with no ship"),
    "continent-numbers": ("warning", "the continents' numbers or sizes do not fit the coasts"),
    "works-terrain": ("warning", "irrigation or a mine lies on terrain that cannot have it"),
    "city-workers": ("warning", "a city's workers do not add up, or leave out its own tile"),
    "city-specialists": ("warning", "a city has more specialists than citizens; an error from 32"),
    "city-name": ("warning", "two cities share one entry of `city_names`"),
    "city-unexplored": ("warning", "a civ has not explored the tile of its own city"),
    "tribe-mask": ("warning", "`tribe_mask` does not match the slot's first tribe"),
    "destroyed-twice": ("warning", "the log destroys one civ twice"),
    "fatal-population": ("warning", "a population of -1 would crash the game at a capture"),
    "spaceship-empty": ("warning", "a launched spaceship has no parts"),
    "human-mask": ("warning", "`human_mask` does not match `human`"),
    "active-mask": ("warning", "a civ owns cities and is not marked as alive"),
    "barbarian-library": ("warning", "barbarians hold the Great Library, which can hang the game"),
    "destroyed-library": ("warning", "the Great Library is destroyed, which will corrupt the game"),
    "treasury-negative": ("warning", "a civ has negative gold; an error if several have"),
    "units-full": ("warning", "a civ has no free unit slot"),
    "cities-full": ("warning", "the game has no free city slot"),
    "history-full": ("warning", "the history has no room for more"),
    "endless-pollution": ("warning", "advances x difficulty / 2 has reached 256"),
    "never-ends": ("warning", "the last year or a landing has passed, or no rival is left"),
    "lone-map": ("warning", "a MAP in a folder has no SVE beside it"),
    "not-opened": ("warning", "a file may hold a game, but is a Windows save or a zip in a zip"),
    "stale-counters": ("note", "cached counters differ from a fresh count, as is normal"),
    "idle-civ": ("note", "a computer civ is alive, with no city and no Settlers"),
    "game-ending": ("note", "the game is about to end, by date or by conquest"),
    "spaceship-arriving": ("note", "a spaceship arrives within 10 years"),
    "pollution-near": ("note", "advances x difficulty / 2 has reached 224, on its way to 256"),
    "past-civil-war": ("note", "a civ knows advances with no source, so it was born a rebel"),
    "other-writer": ("note", "another program than the DOS game wrote the save"),
    "no-map": ("note", "the MAP is missing, so the checks that need it were left out"),
}
# With one of these, no field of the SVE can be trusted.
MISALIGNED_CODES = frozenset({"text-mode", "bytes-shifted"})


class Quirk(NamedTuple):
    """A fault that the game leaves behind by itself: how much it matters then, and why it comes."""

    severity: Severity
    explanation: str


_SIZE_CHANGED = Quirk("note", "it places the workers anew in the city's next turn")

# By code. A finding is the game's doing only in the shape that its verifier tests for.
QUIRKS = {
    "city-workers": _SIZE_CHANGED,
    "city-specialists": _SIZE_CHANGED,
    "ghost-flag": Quirk(
        "note", "a civil war wipes the units of the rebels' slot, and a look at the tile clears it"
    ),
    "city-mark": Quirk(
        "warning", "units take the mark for the owner, until one of the owner's units enters"
    ),
    "missing-flag": Quirk(
        "warning", "it then overlooks those units, and a city can be taken with them inside"
    ),
    "city-unexplored": Quirk(
        "warning", "rebels get cities unseen, which work no tile until one of their units looks"
    ),
    "destroyed-library": Quirk("warning", "razing a city destroys its wonders"),
    "ring-broken": Quirk("warning", "only one part of such a stack defends and keeps order"),
}
