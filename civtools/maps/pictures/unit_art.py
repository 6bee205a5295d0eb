"""The icons of the units: a dark figure on a plate in the civ's color."""

from civtools.analysis.palette import INK
from civtools.maps.pictures.shapes import OWNER, Ellipse, Icon, disc, line, solid
from civtools.model.ids import UnitId

PLATE = solid("17,9 79,9 87,17 87,79 79,87 17,87 9,79 9,17", OWNER, outline=5)


def _wheel(x: float, y: float, radius: float) -> Icon:
    return disc(x, y, radius, OWNER, outline=5), disc(x, y, 3)


_FIGURES: dict[int, Icon] = {
    # A covered wagon.
    UnitId.SETTLERS: (
        solid("19,24 34,28 48,24 62,28 77,24 72,50 24,50"),
        solid("21,54 75,54 73,63 23,63"),
        *_wheel(33, 68, 9),
        *_wheel(63, 68, 9),
    ),
    # A pitchfork.
    UnitId.MILITIA: (line("48,20 48,78", 7), line("31,20 31,38 38,46 58,46 65,38 65,20", 7)),
    # A round shield and a spear.
    UnitId.PHALANX: (
        line("70,34 70,79", 6),
        solid("70,14 79,38 61,38"),
        disc(39, 53, 22),
        disc(39, 53, 7, OWNER),
    ),
    # A short sword.
    UnitId.LEGION: (
        solid("48,13 58,27 57,57 39,57 38,27"),
        line("29,60 67,60", 8),
        line("48,60 48,78", 9),
    ),
    # A musket and its smoke.
    UnitId.MUSKETEERS: (
        line("38,59 76,22", 7),
        solid("15,68 36,53 48,55 28,81"),
        disc(30, 31, 9),
        disc(42, 26, 7),
    ),
    # Crossed rifles.
    UnitId.RIFLEMEN: (
        line("30,66 76,20", 6),
        solid("15,70 33,57 39,63 26,81"),
        line("66,66 20,20", 6),
        solid("81,70 63,57 57,63 70,81"),
    ),
    # A horse.
    UnitId.CAVALRY: (
        solid("24,42 52,42 60,22 66,17 68,24 81,35 77,41 69,37 65,58 26,60"),
        line("29,56 24,68 25,78", 7),
        line("60,56 66,66 63,78", 7),
        line("25,45 17,56", 5),
    ),
    # A chess knight.
    UnitId.KNIGHTS: (
        solid("42,14 48,22 62,27 71,44 71,70 33,70 48,47 28,56 20,47 38,24"),
        line("29,76 73,76", 7),
        disc(41, 34, 3, OWNER),
    ),
    UnitId.CATAPULT: (
        line("18,68 78,68", 7),
        line("52,68 66,42 76,68", 6),
        line("60,66 28,33", 6),
        disc(26, 27, 10),
        disc(28, 75, 6),
        disc(68, 75, 6),
    ),
    UnitId.CANNON: (
        solid("19,47 74,25 80,39 27,65"),
        line("42,62 18,78", 6),
        *_wheel(48, 63, 14),
    ),
    UnitId.CHARIOT: (
        solid("18,36 40,32 54,20 58,52 18,52"),
        line("54,52 80,44", 6),
        *_wheel(37, 62, 16),
        line("22,62 52,62", 3),
        line("37,47 37,77", 3),
    ),
    # A tank.
    UnitId.ARMOR: (
        solid("30,32 52,32 58,48 26,48"),
        line("52,39 81,36", 6),
        line("26,62 70,62", 21),
        line("27,62 69,62", 5, OWNER),
    ),
    # A troop carrier.
    UnitId.MECH_INF: (
        solid("16,31 60,31 68,44 81,48 81,62 16,62"),
        solid("49,37 57,37 61,46 49,46", OWNER),
        *_wheel(27, 67, 7),
        *_wheel(47, 67, 7),
        *_wheel(69, 67, 7),
    ),
    UnitId.ARTILLERY: (
        line("42,58 74,19", 7),
        line("36,64 53,44", 15),
        line("17,77 40,64 70,77", 7),
    ),
    UnitId.FIGHTER: (solid("48,13 54,38 77,64 54,59 54,68 63,80 33,80 42,68 42,59 19,64 42,38"),),
    UnitId.BOMBER: (
        line("48,21 48,75", 11),
        solid("12,42 48,34 84,42 84,51 12,51"),
        line("35,75 61,75", 7),
        line("24,33 24,42", 6),
        line("35,30 35,42", 6),
        line("61,30 61,42", 6),
        line("72,33 72,42", 6),
    ),
    UnitId.TRIREME: (
        solid("14,38 25,52 71,52 82,38 75,64 21,64"),
        solid("34,22 62,22 62,46 34,46"),
        line("34,62 26,78", 5),
        line("49,62 41,78", 5),
        line("64,62 56,78", 5),
    ),
    UnitId.SAIL: (
        solid("18,64 78,64 68,79 28,79"),
        solid("48,14 76,58 48,58"),
        solid("42,26 42,58 22,58"),
    ),
    UnitId.FRIGATE: (
        solid("13,58 26,63 70,63 83,57 73,78 23,78"),
        solid("21,30 35,30 36,57 19,57"),
        solid("41,16 55,16 57,57 40,57"),
        solid("62,30 75,30 77,54 61,57"),
    ),
    UnitId.IRONCLAD: (
        line("16,72 80,72", 7),
        solid("32,52 64,52 75,70 21,70"),
        line("48,37 48,52", 10),
        disc(57, 24, 6),
        disc(70, 22, 7),
    ),
    UnitId.CRUISER: (
        solid("14,60 84,55 73,71 19,71"),
        solid("29,48 55,48 55,60 29,60"),
        line("44,28 44,50", 5),
        line("60,53 73,45", 4),
    ),
    UnitId.BATTLESHIP: (
        solid("12,59 85,57 76,78 19,78"),
        solid("27,60 27,48 37,48 39,31 57,31 59,48 69,48 69,60"),
        line("48,17 48,32", 5),
        line("40,24 56,24", 4),
        line("66,50 81,39", 6),
        line("30,50 15,39", 6),
    ),
    UnitId.SUBMARINE: (
        Ellipse((50, 60), (32, 12), fill=INK),
        solid("42,36 58,36 60,52 40,52"),
        line("50,38 50,23 59,23", 5),
        solid("13,47 26,60 13,73"),
    ),
    UnitId.CARRIER: (
        line("15,56 81,56", 7),
        solid("22,58 76,58 69,75 27,75"),
        solid("58,35 70,35 70,55 58,55"),
        solid("18,24 26,31 48,32 38,40 20,39"),
    ),
    # A ship with crates.
    UnitId.TRANSPORT: (
        solid("13,59 83,59 73,77 20,77"),
        solid("18,28 31,28 31,60 18,60"),
        solid("36,42 52,42 52,55 36,55"),
        solid("56,42 72,42 72,55 56,55"),
        solid("46,25 62,25 62,38 46,38"),
    ),
    # The radiation symbol.
    UnitId.NUCLEAR: (
        solid("48,48 16,48 20,32 32,20"),
        solid("48,48 64,20 76,32 80,48"),
        solid("48,48 64,76 48,80 32,76"),
        disc(48, 48, 11, OWNER),
        disc(48, 48, 6),
    ),
    # A top hat.
    UnitId.DIPLOMAT: (
        solid("29,20 67,20 64,68 32,68"),
        line("19,71 77,71", 8),
        line("34,58 62,58", 5, OWNER),
    ),
    # A camel.
    UnitId.CARAVAN: (
        solid("17,46 26,28 34,39 43,28 53,45 61,43 64,22 81,26 81,33 72,33 68,53 54,59 19,59"),
        line("24,56 23,78", 6),
        line("50,56 52,78", 6),
    ),
}

# Keyed by unit type id. An unknown id in a damaged save gets the empty plate.
UNITS: dict[int, Icon] = {kind: (PLATE, *figure) for kind, figure in _FIGURES.items()}
PLAIN_UNIT: Icon = (PLATE,)
