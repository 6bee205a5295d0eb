"""Why a repair leaves a finding."""

from civtools.editing.repair.conflicts import Doubts, comes_of_a_lost_sector
from civtools.validation.finding import Finding

_UNIT_IN_DOUBT = "a unit's type or place may be what is wrong"
_OWNER_IN_DOUBT = "nothing else shows who owns the city"
_SLOT_IN_DOUBT = "the city's slot may be what is wrong"
_SIZE_IN_DOUBT = "the city's size may be what is wrong"
_PLACE_OR_TERRAIN = "either its place or the terrain is wrong"
_NEEDS_EARLIER_SAVE = "only an earlier save of this game can show what was there"
_NEEDS_A_COPY = "only an undamaged copy of this save can restore it"
_NO_ROOM = "making room would lose something"

_REASONS = {
    "unreadable": "only another copy of the MAP can repair this",
    "text-mode": f"{_NEEDS_A_COPY}; transfer the files again, in binary mode or in a zip",
    "bytes-shifted": _NEEDS_A_COPY,
    "library-overflow": "those fields are lost; repair an earlier save and play on from that",
    "turn-year": "the log does not show which of the two is right, or the change may be intended",
    "advance-mismatch": "the sources and the count do not agree on what the civ knew",
    "name-blank": _NEEDS_EARLIER_SAVE,
    "turn-zero": "the game was played, and its year does not tell the turn",
    "human-lost": "give the human a city or Settlers, or another civ to play",
    "human-mask": "the human's slot may be what is wrong; seat the human again to settle it",
    "never-ends": "it may be meant, and the game plays on all the same",
    "map-mismatch": "only the right MAP can repair this",
    "city-without-tile": "either the city's position or the map is wrong",
    "tile-without-city": "either a city is missing or the map is wrong",
    "city-owner": _OWNER_IN_DOUBT,
    "city-mark": _OWNER_IN_DOUBT,
    "active-mask": _OWNER_IN_DOUBT,
    "city-unexplored": "the city's owner, or more of the explored tiles, may be what is wrong",
    "history-broken": "entries may have been damaged, and cutting the log would hide that",
    "unit-home": _SLOT_IN_DOUBT,
    "city-route": _SLOT_IN_DOUBT,
    "ring-broken": _UNIT_IN_DOUBT,
    "ring-mixed": _UNIT_IN_DOUBT,
    "ghost-flag": _UNIT_IN_DOUBT,
    "missing-flag": _UNIT_IN_DOUBT,
    "tile-range": _NEEDS_EARLIER_SAVE,
    "terrain-overwritten": _NEEDS_EARLIER_SAVE,
    "unit-type-range": _NEEDS_EARLIER_SAVE,
    "continent-numbers": "the terrain may be what is wrong; if it is as meant, survey the world",
    "works-terrain": "the terrain may be what is wrong",
    "city-at-sea": _PLACE_OR_TERRAIN,
    "unit-adrift": _PLACE_OR_TERRAIN,
    "city-workers": _SIZE_IN_DOUBT,
    "city-specialists": _SIZE_IN_DOUBT,
    "city-name": "the other name is not on record; give one of the cities a new name",
    "civ-tribe": "its names are those of neither of the slot's tribes",
    "tribe-mask": "the tribe may be what is wrong",
    "destroyed-twice": "either entry may be the true one",
    "spaceship-empty": "either the parts are lost, or it was never launched",
    "wonder-site": "it may have stood in any city, or in none",
    "barbarian-library": "that is how the game went; give the city to another civ to be safe",
    "endless-pollution": "that is how the game went; lower the difficulty to be safe",
    "units-full": _NO_ROOM,
    "cities-full": _NO_ROOM,
    "history-full": _NO_ROOM,
}


def reason_for(finding: Finding, doubts: Doubts) -> str:
    """Return why one of a save's findings was not repaired."""
    if comes_of_a_lost_sector(finding):
        return "those bytes are lost, and only an undamaged copy of this save has them all"
    if finding.code in _REASONS and doubts.is_in_a_garbled_record(finding):
        return "more of that city or unit looks overwritten, and repairing one field would hide it"
    return _REASONS.get(finding.code, "the right value cannot be known")
