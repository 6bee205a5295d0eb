"""Terrain yields, and the costs of buildings and wonders."""

from typing import NamedTuple

from civtools.model.ids import Advance, Building, Terrain, Wonder


class Yields(NamedTuple):
    """What a tile produces each turn."""

    food: int
    shields: int
    trade: int


class TerrainStats(NamedTuple):
    """A terrain type. Each pair has the values without and with the special resource."""

    resource: str
    yields: tuple[Yields, Yields]
    # What irrigation adds to food, a mine to shields, and a road to trade.
    works: Yields
    # How highly the AI values it near a city.
    worth: tuple[int, int]
    defense_halves: int


class Price(NamedTuple):
    """`cost` is in rows of shields, and `upkeep` in gold a turn."""

    cost: int
    upkeep: int
    requires: Advance | None


class WonderCost(NamedTuple):
    """A wonder's cost in rows of shields, and the advance that makes it obsolete."""

    cost: int
    obsoleted_by: Advance | None


# fmt: off
TERRAIN_STATS: dict[int, TerrainStats] = {
    Terrain.OCEAN: TerrainStats(
        "Fish", (Yields(1, 0, 2), Yields(3, 0, 2)), Yields(0, 0, 0), (5, 11), 2
    ),
    Terrain.FOREST: TerrainStats(
        "Game", (Yields(1, 2, 0), Yields(3, 2, 0)), Yields(-7, 0, 0), (7, 13), 3
    ),
    Terrain.SWAMP: TerrainStats(
        "Oil", (Yields(1, 0, 0), Yields(1, 4, 0)), Yields(-11, -3, 0), (3, 11), 3
    ),
    Terrain.PLAINS: TerrainStats(
        "Horses", (Yields(1, 1, 0), Yields(1, 3, 0)), Yields(1, -3, 1), (7, 11), 2
    ),
    Terrain.TUNDRA: TerrainStats(
        "Game", (Yields(1, 0, 0), Yields(3, 0, 0)), Yields(0, 0, 0), (3, 9), 2
    ),
    Terrain.RIVER: TerrainStats(
        "", (Yields(2, 1, 1), Yields(2, 1, 1)), Yields(1, 0, 0), (7, 7), 3
    ),
    Terrain.GRASSLAND: TerrainStats(
        "", (Yields(2, 1, 0), Yields(2, 1, 0)), Yields(1, -3, 1), (8, 8), 2
    ),
    Terrain.JUNGLE: TerrainStats(
        "Gems", (Yields(1, 0, 0), Yields(1, 0, 4)), Yields(-11, -3, 0), (3, 7), 3
    ),
    Terrain.HILLS: TerrainStats(
        "Coal", (Yields(1, 0, 0), Yields(1, 2, 0)), Yields(1, 3, 0), (6, 10), 4
    ),
    Terrain.MOUNTAINS: TerrainStats(
        "Gold", (Yields(0, 1, 0), Yields(0, 1, 6)), Yields(0, 1, 0), (3, 9), 6
    ),
    Terrain.DESERT: TerrainStats(
        "Oasis", (Yields(0, 1, 0), Yields(3, 1, 0)), Yields(1, 1, 1), (3, 12), 2
    ),
    Terrain.ARCTIC: TerrainStats(
        "Seals", (Yields(0, 0, 0), Yields(2, 0, 0)), Yields(0, 0, 0), (0, 6), 2
    ),
}
# fmt: on

# Only some tiles of these terrains yield their shield.
SHIELD_TERRAINS = (Terrain.GRASSLAND, Terrain.RIVER)
# On any other terrain, these improvements can cancel a tile's yield.
VALID_TERRAINS = {
    "irrigation": (Terrain.DESERT, Terrain.PLAINS, Terrain.GRASSLAND, Terrain.HILLS, Terrain.RIVER),
    "mine": (Terrain.DESERT, Terrain.HILLS, Terrain.MOUNTAINS),
}

PRICES: dict[int, Price] = {
    Building.PALACE: Price(20, 5, Advance.MASONRY),
    Building.BARRACKS: Price(4, 0, None),
    Building.GRANARY: Price(6, 1, Advance.POTTERY),
    Building.TEMPLE: Price(4, 1, Advance.CEREMONIAL_BURIAL),
    Building.MARKETPLACE: Price(8, 1, Advance.CURRENCY),
    Building.LIBRARY: Price(8, 1, Advance.WRITING),
    Building.COURTHOUSE: Price(8, 1, Advance.CODE_OF_LAWS),
    Building.CITY_WALLS: Price(12, 2, Advance.MASONRY),
    Building.AQUEDUCT: Price(12, 2, Advance.CONSTRUCTION),
    Building.BANK: Price(12, 3, Advance.BANKING),
    Building.CATHEDRAL: Price(16, 3, Advance.RELIGION),
    Building.UNIVERSITY: Price(16, 3, Advance.UNIVERSITY),
    Building.MASS_TRANSIT: Price(16, 4, Advance.MASS_PRODUCTION),
    Building.COLOSSEUM: Price(10, 4, Advance.CONSTRUCTION),
    Building.FACTORY: Price(20, 4, Advance.INDUSTRIALIZATION),
    Building.MFG_PLANT: Price(32, 6, Advance.ROBOTICS),
    Building.SDI_DEFENSE: Price(20, 4, Advance.SUPERCONDUCTOR),
    Building.RECYCLING_CENTER: Price(20, 2, Advance.RECYCLING),
    Building.POWER_PLANT: Price(16, 4, Advance.REFINING),
    Building.HYDRO_PLANT: Price(24, 4, Advance.ELECTRONICS),
    Building.NUCLEAR_PLANT: Price(16, 2, Advance.NUCLEAR_POWER),
    Building.SS_STRUCTURAL: Price(8, 0, Advance.SPACE_FLIGHT),
    Building.SS_COMPONENT: Price(16, 0, Advance.PLASTICS),
    Building.SS_MODULE: Price(32, 0, Advance.ROBOTICS),
}

WONDER_COSTS: dict[int, WonderCost] = {
    Wonder.PYRAMIDS: WonderCost(30, Advance.COMMUNISM),
    Wonder.HANGING_GARDENS: WonderCost(30, Advance.INVENTION),
    Wonder.COLOSSUS: WonderCost(20, Advance.ELECTRICITY),
    Wonder.LIGHTHOUSE: WonderCost(20, Advance.MAGNETISM),
    Wonder.GREAT_LIBRARY: WonderCost(30, Advance.UNIVERSITY),
    Wonder.ORACLE: WonderCost(30, Advance.RELIGION),
    Wonder.GREAT_WALL: WonderCost(30, Advance.GUNPOWDER),
    Wonder.MAGELLANS_EXPEDITION: WonderCost(40, None),
    Wonder.MICHELANGELOS_CHAPEL: WonderCost(30, Advance.COMMUNISM),
    Wonder.COPERNICUS_OBSERVATORY: WonderCost(30, None),
    Wonder.SHAKESPEARES_THEATRE: WonderCost(40, Advance.ELECTRONICS),
    Wonder.ISAAC_NEWTONS_COLLEGE: WonderCost(40, Advance.NUCLEAR_FISSION),
    Wonder.JS_BACHS_CATHEDRAL: WonderCost(40, None),
    Wonder.DARWINS_VOYAGE: WonderCost(30, None),
    Wonder.HOOVER_DAM: WonderCost(60, None),
    Wonder.WOMENS_SUFFRAGE: WonderCost(60, None),
    Wonder.MANHATTAN_PROJECT: WonderCost(60, None),
    Wonder.UNITED_NATIONS: WonderCost(60, None),
    Wonder.APOLLO_PROGRAM: WonderCost(60, None),
    Wonder.SETI_PROGRAM: WonderCost(60, None),
    Wonder.CURE_FOR_CANCER: WonderCost(60, None),
}

# The offsets of a city's tiles, in the order of the bits of `workers`.
# fmt: off
CITY_TILES: tuple[tuple[int, int], ...] = (
    (0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -2), (2, 0), (0, 2),
    (-2, 0), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (0, 0),
)
# fmt: on
CENTRE = 20
