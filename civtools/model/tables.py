"""The game's fixed names and numbers. Unit types are read from the save, since players mod them."""

from typing import NamedTuple

from civtools.model.ids import Advance, Building, Terrain, Wonder


class Tribe(NamedTuple):
    leader: str
    name: str
    adjective: str
    civilized: int


class AdvanceValue(NamedTuple):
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

ADVANCE_VALUES: dict[int, AdvanceValue] = {
    Advance.ALPHABET: AdvanceValue(5, 0),
    Advance.CODE_OF_LAWS: AdvanceValue(4, 1),
    Advance.CURRENCY: AdvanceValue(4, 1),
    Advance.ATOMIC_THEORY: AdvanceValue(4, 0),
    Advance.DEMOCRACY: AdvanceValue(3, 2),
    Advance.MONARCHY: AdvanceValue(6, 1),
    Advance.ASTRONOMY: AdvanceValue(4, 0),
    Advance.MAP_MAKING: AdvanceValue(6, -1),
    Advance.NAVIGATION: AdvanceValue(6, -1),
    Advance.MATHEMATICS: AdvanceValue(6, -1),
    Advance.MEDICINE: AdvanceValue(4, 0),
    Advance.PHYSICS: AdvanceValue(3, 0),
    Advance.ENGINEERING: AdvanceValue(4, 0),
    Advance.UNIVERSITY: AdvanceValue(3, 1),
    Advance.MAGNETISM: AdvanceValue(3, -2),
    Advance.ELECTRONICS: AdvanceValue(3, 0),
    Advance.MASONRY: AdvanceValue(3, 1),
    Advance.BRONZE_WORKING: AdvanceValue(6, -1),
    Advance.IRON_WORKING: AdvanceValue(5, -2),
    Advance.BRIDGE_BUILDING: AdvanceValue(3, 0),
    Advance.INVENTION: AdvanceValue(4, 0),
    Advance.COMPUTERS: AdvanceValue(3, 0),
    Advance.WRITING: AdvanceValue(3, 1),
    Advance.STEAM_ENGINE: AdvanceValue(4, -1),
    Advance.TRADE: AdvanceValue(4, 1),
    Advance.CEREMONIAL_BURIAL: AdvanceValue(5, 0),
    Advance.MYSTICISM: AdvanceValue(4, 0),
    Advance.NUCLEAR_FISSION: AdvanceValue(8, -2),
    Advance.PHILOSOPHY: AdvanceValue(3, 1),
    Advance.RELIGION: AdvanceValue(3, 2),
    Advance.LITERACY: AdvanceValue(3, 2),
    Advance.HORSEBACK_RIDING: AdvanceValue(4, -1),
    Advance.FEUDALISM: AdvanceValue(5, -1),
    Advance.THE_WHEEL: AdvanceValue(4, -2),
    Advance.GUNPOWDER: AdvanceValue(8, -2),
    Advance.INDUSTRIALIZATION: AdvanceValue(5, -1),
    Advance.CHEMISTRY: AdvanceValue(5, -1),
    Advance.COMBUSTION: AdvanceValue(6, -1),
    Advance.FLIGHT: AdvanceValue(4, -1),
    Advance.ADVANCED_FLIGHT: AdvanceValue(5, -1),
    Advance.SPACE_FLIGHT: AdvanceValue(4, 1),
    Advance.MASS_PRODUCTION: AdvanceValue(6, 0),
    Advance.POTTERY: AdvanceValue(6, 1),
    Advance.COMMUNISM: AdvanceValue(2, 0),
    Advance.THE_REPUBLIC: AdvanceValue(5, 1),
    Advance.CONSTRUCTION: AdvanceValue(4, 0),
    Advance.ROCKETRY: AdvanceValue(6, -2),
    Advance.THE_CORPORATION: AdvanceValue(4, 0),
    Advance.METALLURGY: AdvanceValue(6, -2),
    Advance.RAILROAD: AdvanceValue(4, 0),
    Advance.NUCLEAR_POWER: AdvanceValue(3, 0),
    Advance.THEORY_OF_GRAVITY: AdvanceValue(3, 1),
    Advance.STEEL: AdvanceValue(4, -1),
    Advance.BANKING: AdvanceValue(4, 1),
    Advance.ELECTRICITY: AdvanceValue(3, 1),
    Advance.REFINING: AdvanceValue(4, 0),
    Advance.EXPLOSIVES: AdvanceValue(5, -1),
    Advance.SUPERCONDUCTOR: AdvanceValue(2, 1),
    Advance.AUTOMOBILE: AdvanceValue(8, -1),
    Advance.GENETIC_ENGINEERING: AdvanceValue(2, 2),
    Advance.PLASTICS: AdvanceValue(4, 1),
    Advance.RECYCLING: AdvanceValue(2, 1),
    Advance.CHIVALRY: AdvanceValue(5, -2),
    Advance.ROBOTICS: AdvanceValue(5, -1),
    Advance.CONSCRIPTION: AdvanceValue(6, -1),
    Advance.LABOR_UNION: AdvanceValue(4, -1),
    Advance.FUSION_POWER: AdvanceValue(3, 0),
    Advance.UNUSED_1: AdvanceValue(0, 0),
    Advance.UNUSED_2: AdvanceValue(0, 0),
    Advance.UNUSED_3: AdvanceValue(0, 0),
    Advance.UNUSED_4: AdvanceValue(0, 0),
    Advance.FUTURE_TECH: AdvanceValue(0, 0),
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
