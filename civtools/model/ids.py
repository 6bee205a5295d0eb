"""The game's ids, with one enum for each kind."""

from enum import IntEnum
from functools import cache
from typing import Any, Self

from civtools.common.name_match import normalize_name

# The names that cannot be derived from the member's name.
_TITLES = {
    "CODE_OF_LAWS": "Code of Laws",
    "THEORY_OF_GRAVITY": "Theory of Gravity",
    "MFG_PLANT": "Mfg. Plant",
    "SDI_DEFENSE": "SDI Defense",
    "SS_STRUCTURAL": "SS Structural",
    "SS_COMPONENT": "SS Component",
    "SS_MODULE": "SS Module",
    "MAGELLANS_EXPEDITION": "Magellan's Expedition",
    "MICHELANGELOS_CHAPEL": "Michelangelo's Chapel",
    "COPERNICUS_OBSERVATORY": "Copernicus' Observatory",
    "SHAKESPEARES_THEATRE": "Shakespeare's Theatre",
    "ISAAC_NEWTONS_COLLEGE": "Isaac Newton's College",
    "JS_BACHS_CATHEDRAL": "J.S.Bach's Cathedral",
    "DARWINS_VOYAGE": "Darwin's Voyage",
    "WOMENS_SUFFRAGE": "Women's Suffrage",
    "SETI_PROGRAM": "SETI Program",
    "CURE_FOR_CANCER": "Cure for Cancer",
    "MECH_INF": "Mech. Inf.",
}


class GameId(IntEnum):
    """An id as the file stores it. It equals its number, but never an id of another kind.

    It prints as its name in the English game. Use `int()` or a format such as `d` for the number.
    A number that is not a valid id, such as -1, prints as that number.
    """

    def __eq__(self, other: object) -> bool:
        if isinstance(other, GameId):
            return self is other
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def __str__(self) -> str:
        return self.title if int(self) in type(self)._value2member_map_ else str(int(self))

    def __format__(self, spec: str) -> str:
        is_numeric = spec.endswith(tuple("bcdoxXneEfFgG%,_"))
        return format(int(self) if is_numeric else str(self), spec)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        """Look up an id by its name, as in `Government("Monarchy")`."""
        name = normalize_name(value) if isinstance(value, str) else None
        return next((member for member in cls if normalize_name(member.title) == name), None)

    @classmethod
    @cache
    def of(cls, number: int) -> Self:
        """Return the id for a number. An invalid one gets the name `NONE` (for -1) or `UNKNOWN`."""
        if number in cls._value2member_map_:
            return cls(number)
        member = int.__new__(cls, number)
        member._value_ = number
        member._name_ = "NONE" if number == -1 else "UNKNOWN"
        return member

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self).of, (int(self),)

    @property
    def title(self) -> str:
        """Its name in the English game."""
        return _TITLES.get(self.name) or self.name.replace("_", " ").title()

    @classmethod
    def titles(cls) -> dict[int, str]:
        """Return the names of all ids of this kind, by number."""
        return {int(member): member.title for member in cls}


class Terrain(GameId):
    """A terrain type. Its value is the pixel in the MAP."""

    OCEAN = 1
    FOREST = 2
    SWAMP = 3
    PLAINS = 6
    TUNDRA = 7
    RIVER = 9
    GRASSLAND = 10
    JUNGLE = 11
    HILLS = 12
    MOUNTAINS = 13
    DESERT = 14
    ARCTIC = 15


class Difficulty(GameId):
    """A difficulty level."""

    CHIEFTAIN = 0
    WARLORD = 1
    PRINCE = 2
    KING = 3
    EMPEROR = 4


class Government(GameId):
    """A form of government."""

    ANARCHY = 0
    DESPOTISM = 1
    MONARCHY = 2
    COMMUNISM = 3
    REPUBLIC = 4
    DEMOCRACY = 5


class Domain(GameId):
    """Where a unit moves."""

    LAND = 0
    AIR = 1
    SEA = 2


class Specialist(GameId):
    """The job of a citizen who does not work a tile."""

    NONE = 0
    TAXMAN = 1
    SCIENTIST = 2
    ENTERTAINER = 3


class UnitId(GameId):
    """A row of the unit type table, by its standard name. Mods can change names and statistics."""

    SETTLERS = 0
    MILITIA = 1
    PHALANX = 2
    LEGION = 3
    MUSKETEERS = 4
    RIFLEMEN = 5
    CAVALRY = 6
    KNIGHTS = 7
    CATAPULT = 8
    CANNON = 9
    CHARIOT = 10
    ARMOR = 11
    MECH_INF = 12
    ARTILLERY = 13
    FIGHTER = 14
    BOMBER = 15
    TRIREME = 16
    SAIL = 17
    FRIGATE = 18
    IRONCLAD = 19
    CRUISER = 20
    BATTLESHIP = 21
    SUBMARINE = 22
    CARRIER = 23
    TRANSPORT = 24
    NUCLEAR = 25
    DIPLOMAT = 26
    CARAVAN = 27


class Building(GameId):
    """A city improvement or a spaceship part."""

    PALACE = 1
    BARRACKS = 2
    GRANARY = 3
    TEMPLE = 4
    MARKETPLACE = 5
    LIBRARY = 6
    COURTHOUSE = 7
    CITY_WALLS = 8
    AQUEDUCT = 9
    BANK = 10
    CATHEDRAL = 11
    UNIVERSITY = 12
    MASS_TRANSIT = 13
    COLOSSEUM = 14
    FACTORY = 15
    MFG_PLANT = 16
    SDI_DEFENSE = 17
    RECYCLING_CENTER = 18
    POWER_PLANT = 19
    HYDRO_PLANT = 20
    NUCLEAR_PLANT = 21
    SS_STRUCTURAL = 22
    SS_COMPONENT = 23
    SS_MODULE = 24


class Wonder(GameId):
    """A Wonder of the World."""

    PYRAMIDS = 1
    HANGING_GARDENS = 2
    COLOSSUS = 3
    LIGHTHOUSE = 4
    GREAT_LIBRARY = 5
    ORACLE = 6
    GREAT_WALL = 7
    MAGELLANS_EXPEDITION = 8
    MICHELANGELOS_CHAPEL = 9
    COPERNICUS_OBSERVATORY = 10
    SHAKESPEARES_THEATRE = 11
    ISAAC_NEWTONS_COLLEGE = 12
    JS_BACHS_CATHEDRAL = 13
    DARWINS_VOYAGE = 14
    HOOVER_DAM = 15
    WOMENS_SUFFRAGE = 16
    MANHATTAN_PROJECT = 17
    UNITED_NATIONS = 18
    APOLLO_PROGRAM = 19
    SETI_PROGRAM = 20
    CURE_FOR_CANCER = 21


class Advance(GameId):
    """A civilization advance."""

    ALPHABET = 0
    CODE_OF_LAWS = 1
    CURRENCY = 2
    ATOMIC_THEORY = 3
    DEMOCRACY = 4
    MONARCHY = 5
    ASTRONOMY = 6
    MAP_MAKING = 7
    NAVIGATION = 8
    MATHEMATICS = 9
    MEDICINE = 10
    PHYSICS = 11
    ENGINEERING = 12
    UNIVERSITY = 13
    MAGNETISM = 14
    ELECTRONICS = 15
    MASONRY = 16
    BRONZE_WORKING = 17
    IRON_WORKING = 18
    BRIDGE_BUILDING = 19
    INVENTION = 20
    COMPUTERS = 21
    WRITING = 22
    STEAM_ENGINE = 23
    TRADE = 24
    CEREMONIAL_BURIAL = 25
    MYSTICISM = 26
    NUCLEAR_FISSION = 27
    PHILOSOPHY = 28
    RELIGION = 29
    LITERACY = 30
    HORSEBACK_RIDING = 31
    FEUDALISM = 32
    THE_WHEEL = 33
    GUNPOWDER = 34
    INDUSTRIALIZATION = 35
    CHEMISTRY = 36
    COMBUSTION = 37
    FLIGHT = 38
    ADVANCED_FLIGHT = 39
    SPACE_FLIGHT = 40
    MASS_PRODUCTION = 41
    POTTERY = 42
    COMMUNISM = 43
    THE_REPUBLIC = 44
    CONSTRUCTION = 45
    ROCKETRY = 46
    THE_CORPORATION = 47
    METALLURGY = 48
    RAILROAD = 49
    NUCLEAR_POWER = 50
    THEORY_OF_GRAVITY = 51
    STEEL = 52
    BANKING = 53
    ELECTRICITY = 54
    REFINING = 55
    EXPLOSIVES = 56
    SUPERCONDUCTOR = 57
    AUTOMOBILE = 58
    GENETIC_ENGINEERING = 59
    PLASTICS = 60
    RECYCLING = 61
    CHIVALRY = 62
    ROBOTICS = 63
    CONSCRIPTION = 64
    LABOR_UNION = 65
    FUSION_POWER = 66
    UNUSED_1 = 67
    UNUSED_2 = 68
    UNUSED_3 = 69
    UNUSED_4 = 70
    FUTURE_TECH = 71
