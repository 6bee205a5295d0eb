"""Players' words for fields. They are suggested in errors, but never accepted in a path."""

from civtools.common.name_match import normalize_name

# A word can mean different fields in different records. Only those of the record are suggested.
_WORDS_BY_FIELD = {
    # Cities
    "size": "population pop citizens people inhabitants level",
    "production": "producing build building builds making project queue",
    "shields": "resources hammers progress stock",
    "food": "wheat granary storage growth",
    "buildings": "improvements improvement structures",
    "owner": "civ civilization nation player tribe",
    "routes": "traderoutes caravans",
    "disorder": "riot rioting unrest revolt civildisorder",
    "celebrating": "celebration welovetheking wltk",
    "specialists": "entertainers taxmen scientists elvis",
    "position": "location coordinates coords pos place tile",
    # Civs
    "treasury": "gold money cash coins funds",
    "advances": "tech techs technology technologies discoveries inventions",
    "bulbs": "research beakers lightbulbs",
    "population": "size pop citizens people",
    "government": "gov govt regime",
    "leader": "ruler king emperor",
    "diplomacy": "relations treaties war peace embassy embassies",
    "active": "alive dead",
    "score": "points",
    # The game
    "researching": "research tech technology",
    "difficulty": "level skill",
    "year": "date",
    "map_seed": "seed",
    "human": "player",
    "warming_level": "globalwarming",
    "polluted_tiles": "pollution",
    # Units and unit types
    "type": "kind name unittype",
    "veteran": "experience vet xp",
    "moves": "movement movementpoints speed mp",
    "home": "city homecity support",
    "attack": "strength offense offence",
    "defense": "armor armour",
    "cost": "price shields",
    "requires": "tech technology advance prerequisite",
    "capacity": "cargo transport",
    # Tiles
    "terrain": "type kind ground",
    "special": "resource resources bonus",
    "hut": "village goodyhut",
    "explored": "visible seen fog revealed",
    "irrigation": "farm irrigated",
}


def fields_meant_by(word: str) -> list[str]:
    """Return the fields that a common word may stand for."""
    key = normalize_name(word)
    return [field for field, words in _WORDS_BY_FIELD.items() if key in words.split()]
