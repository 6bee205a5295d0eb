"""The finding codes of `check`, with their meanings and severities."""

from typing import Literal, NamedTuple, get_args

Severity = Literal["error", "warning", "note"]
# The most severe comes first.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

# Scripts rely on these codes: never rename one.
CODES: dict[str, tuple[Severity, str]] = {
    "unreadable": ("error", "a file cannot be read as an SVE or a MAP"),
    "sector-blank": (
        "error",
        "512 bytes of the SVE are all 0x00 or all 0xFF, which is impossible there",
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
    "turn-zero": ("error", "it is turn 0, so loading the save starts a new game"),
    "human-lost": ("error", "the player has no city and no Settlers, or never gets a turn"),
    "game-range": ("error", "the difficulty, research or number of opponents is invalid"),
    "human-range": ("error", "the player's civ slot does not exist"),
    "civ-tribe": ("error", "a civ slot has the wrong tribe"),
    "civ-range": ("error", "a government, start column or advance source is invalid"),
    "civ-rates": ("error", "a rate is negative, or the rates add up to more than 100%"),
    "unit-type-range": ("error", "a unit type has a garbled name, or impossible numbers"),
    "city-owner": ("error", "a city's owner does not exist"),
    "city-position": ("error", "a city is off the map, or shares its tile with another"),
    "city-size": ("error", "a city has a size outside 1..62"),
    "city-production": ("error", "a city is building an unknown item"),
    "city-garrison": ("error", "a packed defender has an unknown unit type"),
    "city-at-sea": ("error", "a city is on an ocean tile"),
    "city-route": ("error", "a trade route leads to a nonexistent city"),
    "wonder-site": ("error", "a wonder is in a nonexistent city"),
    "unit-type": ("error", "a unit has an unknown type"),
    "unit-position": ("error", "a unit or its destination is off the map"),
    "unit-home": ("error", "a unit's home city does not exist"),
    "ring-broken": ("error", "the links between the units of a stack are broken"),
    "ring-mixed": ("error", "a unit stack links to a unit on another tile"),
    "history-broken": ("error", "the event log does not have its stated length"),
    "history-range": ("error", "a log entry names a nonexistent civ, place or item"),
    "tile-range": ("error", "a tile has an unknown terrain or continent number"),
    "terrain-overwritten": ("error", "stray bytes cover a rectangle of the terrain"),
    "city-without-tile": ("error", "a city is missing from the map"),
    "tile-without-city": ("error", "the map shows a city where there is none"),
    "map-mismatch": ("error", "the MAP is from another game or turn"),
    "ghost-flag": ("warning", "the map shows a unit where there is none"),
    "missing-flag": ("warning", "the map does not show a unit, or shows it as another civ's"),
    "city-mark": ("warning", "a city's tile is marked as another civ's"),
    "unit-adrift": ("warning", "a land unit is at sea with no ship"),
    "continent-numbers": ("warning", "the continent numbers or sizes do not match the coastline"),
    "works-terrain": ("warning", "irrigation or a mine is on terrain that does not allow it"),
    "city-workers": (
        "warning",
        "a city's workers do not match its size, or its own tile is not worked",
    ),
    "city-specialists": ("warning", "a city has more specialists than citizens; an error from 32"),
    "city-name": ("warning", "two cities share one entry of `city_names`"),
    "city-unexplored": ("warning", "a civ has not explored the tile of its own city"),
    "tribe-mask": ("warning", "`tribe_mask` does not match the slot's first tribe"),
    "destroyed-twice": ("warning", "the event log records the same civ's destruction twice"),
    "fatal-population": ("warning", "a population of -1 would crash the game at a capture"),
    "spaceship-empty": ("warning", "a launched spaceship has no parts"),
    "human-mask": ("warning", "`human_mask` does not match `human`"),
    "active-mask": ("warning", "a civ owns cities but is not marked as alive"),
    "barbarian-library": ("warning", "barbarians hold the Great Library, which can hang the game"),
    "destroyed-library": ("warning", "the Great Library is destroyed, which will corrupt the game"),
    "treasury-negative": ("warning", "a civ has negative gold; an error if several have"),
    "units-full": ("warning", "a civ has no free unit slot"),
    "cities-full": ("warning", "the game has no free city slot"),
    "history-full": ("warning", "the event log is full"),
    "endless-pollution": ("warning", "advances x difficulty / 2 has reached 256"),
    "never-ends": (
        "warning",
        "the final year or a spaceship's arrival has passed, or no rival is left",
    ),
    "lone-map": ("warning", "a MAP in a folder has no matching SVE"),
    "not-opened": (
        "warning",
        "a file may contain a game, but is another game's save or a nested zip",
    ),
    "stale-counters": ("note", "cached counters are out of date, which is normal"),
    "idle-civ": ("note", "an AI civ is alive, but has no city and no Settlers"),
    "game-ending": ("note", "the game is about to end, by date or by conquest"),
    "spaceship-arriving": ("note", "a spaceship arrives within 10 years"),
    "pollution-near": (
        "note",
        "advances x difficulty / 2 has reached 224; pollution is endless at 256",
    ),
    "past-civil-war": ("note", "a civ knows advances with no source, so it began as rebels"),
    "other-writer": ("note", "the save was not written by the DOS game"),
    "no-map": ("note", "the MAP is missing, so the checks that need it were skipped"),
}
# With one of these, no field of the SVE can be trusted.
MISALIGNED_CODES = frozenset({"text-mode", "bytes-shifted"})


class Quirk(NamedTuple):
    """A fault that the game itself causes: its severity in that case, and an explanation."""

    severity: Severity
    explanation: str


_SIZE_CHANGED = Quirk("note", "the game reassigns the workers in the city's next turn")

# A finding counts as the game's fault only if it matches the pattern that its verifier tests for.
QUIRKS = {
    "city-workers": _SIZE_CHANGED,
    "city-specialists": _SIZE_CHANGED,
    "ghost-flag": Quirk(
        "note", "a civil war deletes the units in the rebels' slot. Seeing the tile clears the flag"
    ),
    "city-mark": Quirk(
        "warning",
        "units treat the marked civ as the owner until one of the real owner's units enters",
    ),
    "missing-flag": Quirk(
        "warning", "the game ignores such units, so a city can be captured with them inside"
    ),
    "city-unexplored": Quirk(
        "warning",
        "rebels receive cities unexplored, which work no tiles until a rebel unit sees them",
    ),
    "destroyed-library": Quirk("warning", "destroying a city also destroys its wonders"),
    "ring-broken": Quirk(
        "warning", "only part of such a stack defends the tile and enforces martial law"
    ),
}
