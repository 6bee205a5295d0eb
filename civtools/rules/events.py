"""The events that the rules emit.

Events hold copies of names, because a slot's tribe can change later. Class and field names appear
in the JSON of `replay`, as `kind` and in `data`, so they must not be renamed.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from civtools.model.geometry import Position
from civtools.model.save import City, Civ, Unit

Split = Literal["continents", "distance", "failed"]


class CivRef(NamedTuple):
    slot: int
    name: str

    @classmethod
    def of(cls, civ: Civ) -> Self:
        return cls(civ.slot, civ.title)

    def __str__(self) -> str:
        return self.name


class CityRef(NamedTuple):
    slot: int
    name: str
    position: Position
    size: int

    @classmethod
    def of(cls, city: City) -> Self:
        return cls(city.slot, city.title, city.position, city.size)

    def __str__(self) -> str:
        return self.name


class UnitRef(NamedTuple):
    civ: int
    slot: int
    name: str
    position: Position

    @classmethod
    def of(cls, unit: Unit) -> Self:
        return cls(unit.civ.slot, unit.slot, unit.title, unit.position)


class Duel(NamedTuple):
    """A defender, and the chance of beating it."""

    defender: UnitRef
    chance: float

    def __str__(self) -> str:
        return f"{self.chance:.0%} against {self.defender.name}"


class Staged(NamedTuple):
    """The attacking unit was placed in the city, and the defenders were removed.

    With `is_revolt`, the unit is a Diplomat, and nothing was moved or removed.
    """

    attacker: CivRef
    owner: CivRef
    city: CityRef
    unit: UnitRef
    distance: int
    unit_was_chosen: bool
    defenders: list[UnitRef]
    odds: Sequence[Duel] = ()
    is_overseas: bool = False
    is_revolt: bool = False


class Revolt(NamedTuple):
    """A Diplomat has bought a city, with the units in and beside it."""

    buyer: CivRef
    loser: CivRef
    city: CityRef
    price: int
    is_subverted: bool
    broke_peace: bool
    defected: list[UnitRef]


class Condition(NamedTuple):
    name: Literal["computer", "palace", "cities", "rank", "slot"]
    met: bool
    text: str

    def __str__(self) -> str:
        return self.text


class Trigger(NamedTuple):
    conditions: list[Condition]

    @property
    def fires(self) -> bool:
        return all(condition.met for condition in self.conditions)


class SlotCounters(NamedTuple):
    civ: CivRef
    city_count: int
    unit_count: int


class RebelSlot(NamedTuple):
    """The slot that the rebels take. `civ` is None if no slot is free.

    `fails` is set if the slot is the player's in the Windows game, where that ends the civil war.
    """

    civ: CivRef | None
    passed_over: list[SlotCounters]
    alive: bool = False
    is_human: bool = False
    has_cities: bool = False
    fails: bool = False


class ContinentSums(NamedTuple):
    capital: CityRef
    home_continent: int
    population: dict[int, int]


class Spawned(NamedTuple):
    civ: CivRef
    for_rebels: bool
    wiped_units: list[UnitRef]
    advances: list[str]
    tries: int = 0
    site: Position | None = None
    failure: str | None = None
    barbarians_removed: int = 0


class TribeChosen(NamedTuple):
    rebels: CivRef
    leader: str
    options: list[str]
    reason: str


class GoldShared(NamedTuple):
    loyalists: CivRef
    rebels: CivRef
    treasury: int
    gold: int
    military_power: int


class Inherited(NamedTuple):
    rebels: CivRef
    advances: int
    bulbs: int
    government: int


class Vendetta(NamedTuple):
    holder: CivRef
    target: CivRef


class ContinentsWeighed(NamedTuple):
    """A proposed split by continents, with the population that each side would have."""

    going: list[int]
    staying: list[int]
    loyal: int
    rebel: int

    @property
    def taken(self) -> bool:
        """Return whether the split is balanced enough for the game to use it."""
        return 2 * self.rebel > self.loyal >= self.rebel


class CitiesHandedOver(NamedTuple):
    split: Split
    rebels: CivRef
    cities: list[CityRef]
    population: int
    moved: int
    repeated_picks: int = 0


class UnitsSorted(NamedTuple):
    """The loyalists' units were divided between the two sides."""

    rebels: CivRef
    defected: list[UnitRef]
    reassigned: list[UnitRef]
    rehomed: list[UnitRef]


class CargoLost(NamedTuple):
    ship: UnitRef
    cargo: list[UnitRef]


class NewCapital(NamedTuple):
    civ: CivRef
    city: CityRef
    of_rebels: bool


class PalaceOrdered(NamedTuple):
    civ: CivRef
    city: CityRef


class SpaceshipScrapped(NamedTuple):
    civ: CivRef


class Plundered(NamedTuple):
    loser: CivRef
    attacker: CivRef
    gold: int
    treasury: int
    size: int
    population: int


class Sacked(NamedTuple):
    city: CityRef
    attacker: CivRef
    buildings_lost: list[str]


class Razed(NamedTuple):
    city: CityRef
    wonders: list[str]
    supported_units: list[UnitRef]
    unrelated_units: list[UnitRef]


class AdvanceTaken(NamedTuple):
    """The attacker took an advance. `advance` is None if there was none to take."""

    civ: CivRef
    advance: str | None
    choices: list[str]
    was_chosen: bool
    by_human: bool


class LibraryGrant(NamedTuple):
    civ: CivRef
    advance: str


class UnitsDisbanded(NamedTuple):
    city: CityRef
    units: list[UnitRef]


class Disorder(NamedTuple):
    city: CityRef


class CivDestroyed(NamedTuple):
    civ: CivRef
    destroyer: CivRef
    units: list[UnitRef]


class Contact(NamedTuple):
    civ: CivRef
    other: CivRef
    position: Position


class GarrisonUnpacked(NamedTuple):
    city: CityRef
    units: list[UnitRef]


class Undefined(NamedTuple):
    """Undefined behavior. `in_game` is what the game does, and `outcome` what the replay does."""

    case: Literal["no-far-city", "no-capital", "no-unit-slot", "library", "attacker-gone"]
    situation: str
    outcome: str
    in_game: str


class Ending(NamedTuple):
    """The end of a capture: what was decided at random, and what the replay omits."""

    seed: int
    rolls: int
    left_to_chance: list[str]
    left_out: list[str]
    is_windows: bool = False


Event = (
    Staged
    | Revolt
    | Trigger
    | RebelSlot
    | ContinentSums
    | Spawned
    | TribeChosen
    | GoldShared
    | Inherited
    | Vendetta
    | ContinentsWeighed
    | CitiesHandedOver
    | UnitsSorted
    | CargoLost
    | NewCapital
    | PalaceOrdered
    | SpaceshipScrapped
    | Plundered
    | Sacked
    | Razed
    | AdvanceTaken
    | LibraryGrant
    | UnitsDisbanded
    | Disorder
    | CivDestroyed
    | Contact
    | GarrisonUnpacked
    | Undefined
    | Ending
)
