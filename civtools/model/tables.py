"""The game's fixed names and numbers. Unit types are read from the save, since players mod them."""

from typing import NamedTuple

from civtools.model.ids import Advance, Building, Terrain, Wonder


class Tribe(NamedTuple):
    leader: str
    name: str
    adjective: str
    civilized: int


class Appeal(NamedTuple):
    """How highly the AI values an advance."""

    worth: int
    civilized_bonus: int


BARBARIANS = 0
NONE = -1

FREE_CITY = NO_GARRISON = NO_ORDER = NO_SOURCE = NO_GOAL = NO_PART = 0xFF
OWN_RESEARCH, FROM_LIBRARY = 0, 0xFE
GARRISON_TYPE, GARRISON_VETERAN = 0x3F, 0x40
WONDER_DESTROYED = 128
USABLE_UNIT_SLOTS = 127
# A city's count of specialists has six bits, and can be one more than its size.
LARGEST_SIZE = 62
NAMES_PER_TRIBE = 16
TURNS_PER_GRAPH_ROW = 4
CIV_NAME_FIELDS = ("leader", "name", "adjective")

COLORS = ("red", "white", "green", "blue", "yellow", "cyan", "pink", "gray")
TERRAIN = Terrain.titles()
BUILDINGS = Building.titles()
WONDERS = Wonder.titles()
ADVANCES = Advance.titles()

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

# The tribes' letters on maps, in every edition. If two share an initial, one uses another letter.
TRIBE_LETTERS = dict(zip(TRIBES, "rbdyagiuzftcem", strict=True))
BARBARIAN_LETTER = "x"

APPEALS: dict[int, Appeal] = {
    Advance.ALPHABET: Appeal(5, 0),
    Advance.CODE_OF_LAWS: Appeal(4, 1),
    Advance.CURRENCY: Appeal(4, 1),
    Advance.ATOMIC_THEORY: Appeal(4, 0),
    Advance.DEMOCRACY: Appeal(3, 2),
    Advance.MONARCHY: Appeal(6, 1),
    Advance.ASTRONOMY: Appeal(4, 0),
    Advance.MAP_MAKING: Appeal(6, -1),
    Advance.NAVIGATION: Appeal(6, -1),
    Advance.MATHEMATICS: Appeal(6, -1),
    Advance.MEDICINE: Appeal(4, 0),
    Advance.PHYSICS: Appeal(3, 0),
    Advance.ENGINEERING: Appeal(4, 0),
    Advance.UNIVERSITY: Appeal(3, 1),
    Advance.MAGNETISM: Appeal(3, -2),
    Advance.ELECTRONICS: Appeal(3, 0),
    Advance.MASONRY: Appeal(3, 1),
    Advance.BRONZE_WORKING: Appeal(6, -1),
    Advance.IRON_WORKING: Appeal(5, -2),
    Advance.BRIDGE_BUILDING: Appeal(3, 0),
    Advance.INVENTION: Appeal(4, 0),
    Advance.COMPUTERS: Appeal(3, 0),
    Advance.WRITING: Appeal(3, 1),
    Advance.STEAM_ENGINE: Appeal(4, -1),
    Advance.TRADE: Appeal(4, 1),
    Advance.CEREMONIAL_BURIAL: Appeal(5, 0),
    Advance.MYSTICISM: Appeal(4, 0),
    Advance.NUCLEAR_FISSION: Appeal(8, -2),
    Advance.PHILOSOPHY: Appeal(3, 1),
    Advance.RELIGION: Appeal(3, 2),
    Advance.LITERACY: Appeal(3, 2),
    Advance.HORSEBACK_RIDING: Appeal(4, -1),
    Advance.FEUDALISM: Appeal(5, -1),
    Advance.THE_WHEEL: Appeal(4, -2),
    Advance.GUNPOWDER: Appeal(8, -2),
    Advance.INDUSTRIALIZATION: Appeal(5, -1),
    Advance.CHEMISTRY: Appeal(5, -1),
    Advance.COMBUSTION: Appeal(6, -1),
    Advance.FLIGHT: Appeal(4, -1),
    Advance.ADVANCED_FLIGHT: Appeal(5, -1),
    Advance.SPACE_FLIGHT: Appeal(4, 1),
    Advance.MASS_PRODUCTION: Appeal(6, 0),
    Advance.POTTERY: Appeal(6, 1),
    Advance.COMMUNISM: Appeal(2, 0),
    Advance.THE_REPUBLIC: Appeal(5, 1),
    Advance.CONSTRUCTION: Appeal(4, 0),
    Advance.ROCKETRY: Appeal(6, -2),
    Advance.THE_CORPORATION: Appeal(4, 0),
    Advance.METALLURGY: Appeal(6, -2),
    Advance.RAILROAD: Appeal(4, 0),
    Advance.NUCLEAR_POWER: Appeal(3, 0),
    Advance.THEORY_OF_GRAVITY: Appeal(3, 1),
    Advance.STEEL: Appeal(4, -1),
    Advance.BANKING: Appeal(4, 1),
    Advance.ELECTRICITY: Appeal(3, 1),
    Advance.REFINING: Appeal(4, 0),
    Advance.EXPLOSIVES: Appeal(5, -1),
    Advance.SUPERCONDUCTOR: Appeal(2, 1),
    Advance.AUTOMOBILE: Appeal(8, -1),
    Advance.GENETIC_ENGINEERING: Appeal(2, 2),
    Advance.PLASTICS: Appeal(4, 1),
    Advance.RECYCLING: Appeal(2, 1),
    Advance.CHIVALRY: Appeal(5, -2),
    Advance.ROBOTICS: Appeal(5, -1),
    Advance.CONSCRIPTION: Appeal(6, -1),
    Advance.LABOR_UNION: Appeal(4, -1),
    Advance.FUSION_POWER: Appeal(3, 0),
    Advance.UNUSED_1: Appeal(0, 0),
    Advance.UNUSED_2: Appeal(0, 0),
    Advance.UNUSED_3: Appeal(0, 0),
    Advance.UNUSED_4: Appeal(0, 0),
    Advance.FUTURE_TECH: Appeal(0, 0),
}

# fmt: off
# Offsets from a tile: itself, its 8 neighbours, the next 16, and 20 beyond those.
SPIRAL: tuple[tuple[int, int], ...] = (
    (0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -2),
    (1, -2), (2, -1), (2, 0), (2, 1), (1, 2), (0, 2), (-1, 2), (-2, 1), (-2, 0), (-2, -1),
    (-1, -2), (2, 2), (2, -2), (-2, -2), (-2, 2), (0, -3), (1, -3), (2, -3), (3, -2), (3, -1),
    (3, 0), (3, 1), (3, 2), (2, 3), (1, 3), (0, 3), (-1, 3), (-2, 3), (-3, 2), (-3, 1), (-3, 0),
    (-3, -1), (-3, -2), (-2, -3), (-1, -3),
)
# fmt: on
