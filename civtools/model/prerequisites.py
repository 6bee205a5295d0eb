"""The prerequisites of advances and wonders."""

from functools import cache

from civtools.model.ids import Advance, Wonder

# Only these can be researched. The four unused advances and Future Tech are not among them.
PREREQUISITES: dict[int, tuple[Advance, ...]] = {
    Advance.ALPHABET: (),
    Advance.CODE_OF_LAWS: (Advance.ALPHABET,),
    Advance.CURRENCY: (Advance.BRONZE_WORKING,),
    Advance.ATOMIC_THEORY: (Advance.THEORY_OF_GRAVITY, Advance.PHYSICS),
    Advance.DEMOCRACY: (Advance.PHILOSOPHY, Advance.LITERACY),
    Advance.MONARCHY: (Advance.CEREMONIAL_BURIAL, Advance.CODE_OF_LAWS),
    Advance.ASTRONOMY: (Advance.MYSTICISM, Advance.MATHEMATICS),
    Advance.MAP_MAKING: (Advance.ALPHABET,),
    Advance.NAVIGATION: (Advance.MAP_MAKING, Advance.ASTRONOMY),
    Advance.MATHEMATICS: (Advance.ALPHABET, Advance.MASONRY),
    Advance.MEDICINE: (Advance.PHILOSOPHY, Advance.TRADE),
    Advance.PHYSICS: (Advance.MATHEMATICS, Advance.NAVIGATION),
    Advance.ENGINEERING: (Advance.THE_WHEEL, Advance.CONSTRUCTION),
    Advance.UNIVERSITY: (Advance.MATHEMATICS, Advance.PHILOSOPHY),
    Advance.MAGNETISM: (Advance.NAVIGATION, Advance.PHYSICS),
    Advance.ELECTRONICS: (Advance.ENGINEERING, Advance.ELECTRICITY),
    Advance.MASONRY: (),
    Advance.BRONZE_WORKING: (),
    Advance.IRON_WORKING: (Advance.BRONZE_WORKING,),
    Advance.BRIDGE_BUILDING: (Advance.IRON_WORKING, Advance.CONSTRUCTION),
    Advance.INVENTION: (Advance.ENGINEERING, Advance.LITERACY),
    Advance.COMPUTERS: (Advance.MATHEMATICS, Advance.ELECTRONICS),
    Advance.WRITING: (Advance.ALPHABET,),
    Advance.STEAM_ENGINE: (Advance.PHYSICS, Advance.INVENTION),
    Advance.TRADE: (Advance.CURRENCY, Advance.CODE_OF_LAWS),
    Advance.CEREMONIAL_BURIAL: (),
    Advance.MYSTICISM: (Advance.CEREMONIAL_BURIAL,),
    Advance.NUCLEAR_FISSION: (Advance.MASS_PRODUCTION, Advance.ATOMIC_THEORY),
    Advance.PHILOSOPHY: (Advance.MYSTICISM, Advance.LITERACY),
    Advance.RELIGION: (Advance.PHILOSOPHY, Advance.WRITING),
    Advance.LITERACY: (Advance.WRITING, Advance.CODE_OF_LAWS),
    Advance.HORSEBACK_RIDING: (),
    Advance.FEUDALISM: (Advance.MASONRY, Advance.MONARCHY),
    Advance.THE_WHEEL: (),
    Advance.GUNPOWDER: (Advance.INVENTION, Advance.IRON_WORKING),
    Advance.INDUSTRIALIZATION: (Advance.RAILROAD, Advance.BANKING),
    Advance.CHEMISTRY: (Advance.UNIVERSITY, Advance.MEDICINE),
    Advance.COMBUSTION: (Advance.REFINING, Advance.EXPLOSIVES),
    Advance.FLIGHT: (Advance.COMBUSTION, Advance.PHYSICS),
    Advance.ADVANCED_FLIGHT: (Advance.FLIGHT, Advance.ELECTRICITY),
    Advance.SPACE_FLIGHT: (Advance.COMPUTERS, Advance.ROCKETRY),
    Advance.MASS_PRODUCTION: (Advance.AUTOMOBILE, Advance.THE_CORPORATION),
    Advance.POTTERY: (),
    Advance.COMMUNISM: (Advance.PHILOSOPHY, Advance.INDUSTRIALIZATION),
    Advance.THE_REPUBLIC: (Advance.CODE_OF_LAWS, Advance.LITERACY),
    Advance.CONSTRUCTION: (Advance.MASONRY, Advance.CURRENCY),
    Advance.ROCKETRY: (Advance.ADVANCED_FLIGHT, Advance.ELECTRONICS),
    Advance.THE_CORPORATION: (Advance.BANKING, Advance.INDUSTRIALIZATION),
    Advance.METALLURGY: (Advance.GUNPOWDER, Advance.UNIVERSITY),
    Advance.RAILROAD: (Advance.STEAM_ENGINE, Advance.BRIDGE_BUILDING),
    Advance.NUCLEAR_POWER: (Advance.NUCLEAR_FISSION, Advance.ELECTRONICS),
    Advance.THEORY_OF_GRAVITY: (Advance.ASTRONOMY, Advance.UNIVERSITY),
    Advance.STEEL: (Advance.METALLURGY, Advance.INDUSTRIALIZATION),
    Advance.BANKING: (Advance.TRADE, Advance.THE_REPUBLIC),
    Advance.ELECTRICITY: (Advance.METALLURGY, Advance.MAGNETISM),
    Advance.REFINING: (Advance.CHEMISTRY, Advance.THE_CORPORATION),
    Advance.EXPLOSIVES: (Advance.GUNPOWDER, Advance.CHEMISTRY),
    Advance.SUPERCONDUCTOR: (Advance.PLASTICS, Advance.MASS_PRODUCTION),
    Advance.AUTOMOBILE: (Advance.COMBUSTION, Advance.STEEL),
    Advance.GENETIC_ENGINEERING: (Advance.MEDICINE, Advance.THE_CORPORATION),
    Advance.PLASTICS: (Advance.REFINING, Advance.SPACE_FLIGHT),
    Advance.RECYCLING: (Advance.MASS_PRODUCTION, Advance.DEMOCRACY),
    Advance.CHIVALRY: (Advance.FEUDALISM, Advance.HORSEBACK_RIDING),
    Advance.ROBOTICS: (Advance.PLASTICS, Advance.COMPUTERS),
    Advance.CONSCRIPTION: (Advance.THE_REPUBLIC, Advance.EXPLOSIVES),
    Advance.LABOR_UNION: (Advance.MASS_PRODUCTION, Advance.COMMUNISM),
    Advance.FUSION_POWER: (Advance.NUCLEAR_POWER, Advance.SUPERCONDUCTOR),
}

WONDER_NEEDS: dict[int, Advance] = {
    Wonder.PYRAMIDS: Advance.MASONRY,
    Wonder.HANGING_GARDENS: Advance.POTTERY,
    Wonder.COLOSSUS: Advance.BRONZE_WORKING,
    Wonder.LIGHTHOUSE: Advance.MAP_MAKING,
    Wonder.GREAT_LIBRARY: Advance.LITERACY,
    Wonder.ORACLE: Advance.MYSTICISM,
    Wonder.GREAT_WALL: Advance.MASONRY,
    Wonder.MAGELLANS_EXPEDITION: Advance.NAVIGATION,
    Wonder.MICHELANGELOS_CHAPEL: Advance.RELIGION,
    Wonder.COPERNICUS_OBSERVATORY: Advance.ASTRONOMY,
    Wonder.SHAKESPEARES_THEATRE: Advance.MEDICINE,
    Wonder.ISAAC_NEWTONS_COLLEGE: Advance.THEORY_OF_GRAVITY,
    Wonder.JS_BACHS_CATHEDRAL: Advance.RELIGION,
    Wonder.DARWINS_VOYAGE: Advance.RAILROAD,
    Wonder.HOOVER_DAM: Advance.ELECTRONICS,
    Wonder.WOMENS_SUFFRAGE: Advance.INDUSTRIALIZATION,
    Wonder.MANHATTAN_PROJECT: Advance.NUCLEAR_FISSION,
    Wonder.UNITED_NATIONS: Advance.COMMUNISM,
    Wonder.APOLLO_PROGRAM: Advance.SPACE_FLIGHT,
    Wonder.SETI_PROGRAM: Advance.COMPUTERS,
    Wonder.CURE_FOR_CANCER: Advance.GENETIC_ENGINEERING,
}


@cache
def with_prerequisites(advance: int) -> tuple[Advance, ...]:
    """Return an advance and all of its prerequisites, each after its own prerequisites."""
    ordered: list[Advance] = []
    for prerequisite in PREREQUISITES.get(advance, ()):
        ordered += [each for each in with_prerequisites(prerequisite) if each not in ordered]
    return (*ordered, Advance.of(int(advance)))
