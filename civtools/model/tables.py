"""The game's names and numbers. Unit types are not here: players mod them, in the save."""

from typing import NamedTuple


class Tribe(NamedTuple):
    leader: str
    name: str
    adjective: str
    civilized: int


class Advance(NamedTuple):
    name: str
    worth: int
    civilized_bonus: int


BARBARIANS = 0
NONE = -1

OCEAN, RIVER = 1, 9
SETTLERS, SUBMARINE, CARRIER, NUCLEAR = 0, 22, 23, 25
LAND, AIR, SEA = 0, 1, 2
PALACE, BARRACKS, TEMPLE, COURTHOUSE, CATHEDRAL = 1, 2, 4, 7, 11
UNIVERSITY, GUNPOWDER, COMBUSTION, FUTURE_TECH = 13, 34, 37, 71
DESPOTISM, REPUBLIC = 1, 4
GREAT_LIBRARY = 5

FREE_CITY = NO_GARRISON = NO_ORDER = NO_SOURCE = NO_GOAL = NO_PART = 0xFF
FROM_LIBRARY = 0xFE
GARRISON_TYPE, GARRISON_VETERAN = 0x3F, 0x40
WONDER_DESTROYED = 128
USABLE_UNIT_SLOTS = 127
NAMES_PER_TRIBE = 16

COLORS = ("red", "white", "green", "blue", "yellow", "cyan", "pink", "gray")
DIFFICULTIES = ("Chieftain", "Warlord", "Prince", "King", "Emperor")
GOVERNMENTS = ("Anarchy", "Despotism", "Monarchy", "Communism", "Republic", "Democracy")

TERRAIN = {
    1: "Ocean",
    2: "Forest",
    3: "Swamp",
    6: "Plains",
    7: "Tundra",
    9: "River",
    10: "Grassland",
    11: "Jungle",
    12: "Hills",
    13: "Mountains",
    14: "Desert",
    15: "Arctic",
}

TRIBES = {
    1: Tribe("Caesar", "Romans", "Roman", 1),
    2: Tribe("Hammurabi", "Babylonians", "Babylonian", 1),
    3: Tribe("Frederick", "Germans", "German", 1),
    4: Tribe("Ramesses", "Egyptians", "Egyptian", 1),
    5: Tribe("Abe Lincoln", "Americans", "American", 1),
    6: Tribe("Alexander", "Greeks", "Greek", -1),
    7: Tribe("M.Gandhi", "Indians", "Indian", 0),
    9: Tribe("Stalin", "Russians", "Russian", -1),
    10: Tribe("Shaka", "Zulus", "Zulu", 0),
    11: Tribe("Napoleon", "French", "French", 1),
    12: Tribe("Montezuma", "Aztecs", "Aztec", 1),
    13: Tribe("Mao Tse Tung", "Chinese", "Chinese", 1),
    14: Tribe("Elizabeth I", "English", "English", 0),
    15: Tribe("Genghis Khan", "Mongols", "Mongol", -1),
}

ADVANCES = (
    Advance("Alphabet", 5, 0),
    Advance("Code of Laws", 4, 1),
    Advance("Currency", 4, 1),
    Advance("Atomic Theory", 4, 0),
    Advance("Democracy", 3, 2),
    Advance("Monarchy", 6, 1),
    Advance("Astronomy", 4, 0),
    Advance("Map Making", 6, -1),
    Advance("Navigation", 6, -1),
    Advance("Mathematics", 6, -1),
    Advance("Medicine", 4, 0),
    Advance("Physics", 3, 0),
    Advance("Engineering", 4, 0),
    Advance("University", 3, 1),
    Advance("Magnetism", 3, -2),
    Advance("Electronics", 3, 0),
    Advance("Masonry", 3, 1),
    Advance("Bronze Working", 6, -1),
    Advance("Iron Working", 5, -2),
    Advance("Bridge Building", 3, 0),
    Advance("Invention", 4, 0),
    Advance("Computers", 3, 0),
    Advance("Writing", 3, 1),
    Advance("Steam Engine", 4, -1),
    Advance("Trade", 4, 1),
    Advance("Ceremonial Burial", 5, 0),
    Advance("Mysticism", 4, 0),
    Advance("Nuclear Fission", 8, -2),
    Advance("Philosophy", 3, 1),
    Advance("Religion", 3, 2),
    Advance("Literacy", 3, 2),
    Advance("Horseback Riding", 4, -1),
    Advance("Feudalism", 5, -1),
    Advance("The Wheel", 4, -2),
    Advance("Gunpowder", 8, -2),
    Advance("Industrialization", 5, -1),
    Advance("Chemistry", 5, -1),
    Advance("Combustion", 6, -1),
    Advance("Flight", 4, -1),
    Advance("Advanced Flight", 5, -1),
    Advance("Space Flight", 4, 1),
    Advance("Mass Production", 6, 0),
    Advance("Pottery", 6, 1),
    Advance("Communism", 2, 0),
    Advance("The Republic", 5, 1),
    Advance("Construction", 4, 0),
    Advance("Rocketry", 6, -2),
    Advance("The Corporation", 4, 0),
    Advance("Metallurgy", 6, -2),
    Advance("Railroad", 4, 0),
    Advance("Nuclear Power", 3, 0),
    Advance("Theory of Gravity", 3, 1),
    Advance("Steel", 4, -1),
    Advance("Banking", 4, 1),
    Advance("Electricity", 3, 1),
    Advance("Refining", 4, 0),
    Advance("Explosives", 5, -1),
    Advance("Superconductor", 2, 1),
    Advance("Automobile", 8, -1),
    Advance("Genetic Engineering", 2, 2),
    Advance("Plastics", 4, 1),
    Advance("Recycling", 2, 1),
    Advance("Chivalry", 5, -2),
    Advance("Robotics", 5, -1),
    Advance("Conscription", 6, -1),
    Advance("Labor Union", 4, -1),
    Advance("Fusion Power", 3, 0),
    Advance("Unused 1", 0, 0),
    Advance("Unused 2", 0, 0),
    Advance("Unused 3", 0, 0),
    Advance("Unused 4", 0, 0),
    Advance("Future Tech", 0, 0),
)

# fmt: off
BUILDINGS = dict(enumerate((
    "Palace", "Barracks", "Granary", "Temple", "Marketplace", "Library", "Courthouse",
    "City Walls", "Aqueduct", "Bank", "Cathedral", "University", "Mass Transit", "Colosseum",
    "Factory", "Mfg. Plant", "SDI Defense", "Recycling Center", "Power Plant", "Hydro Plant",
    "Nuclear Plant", "SS Structural", "SS Component", "SS Module",
), start=1))

WONDERS = dict(enumerate((
    "Pyramids", "Hanging Gardens", "Colossus", "Lighthouse", "Great Library", "Oracle",
    "Great Wall", "Magellan's Expedition", "Michelangelo's Chapel", "Copernicus' Observatory",
    "Shakespeare's Theatre", "Isaac Newton's College", "J.S.Bach's Cathedral",
    "Darwin's Voyage", "Hoover Dam", "Women's Suffrage", "Manhattan Project", "United Nations",
    "Apollo Program", "SETI Program", "Cure for Cancer",
), start=1))

# Offsets from a tile: itself, its 8 neighbours, the next 16, and 20 beyond those.
SPIRAL: tuple[tuple[int, int], ...] = (
    (0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -2),
    (1, -2), (2, -1), (2, 0), (2, 1), (1, 2), (0, 2), (-1, 2), (-2, 1), (-2, 0), (-2, -1),
    (-1, -2), (2, 2), (2, -2), (-2, -2), (-2, 2), (0, -3), (1, -3), (2, -3), (3, -2), (3, -1),
    (3, 0), (3, 1), (3, 2), (2, 3), (1, 3), (0, 3), (-1, 3), (-2, 3), (-3, 2), (-3, 1), (-3, 0),
    (-3, -1), (-3, -2), (-2, -3), (-1, -3),
)
# fmt: on
