"""The addresses of the editor's panels: a panel's name, and its parameters.

A panel's function takes the parameters of its address, under the same names.
"""

from typing import Literal, NotRequired, TypedDict


class PlainAddress(TypedDict):
    """A panel that has no parameters."""

    name: Literal["overview", "game", "wonders", "made", "share"]


class CatalogAddress(TypedDict):
    """The start page, with one `page` of the saves whose names have the `query`."""

    name: Literal["catalog"]
    query: NotRequired[str]
    page: NotRequired[int]


WorldSource = Literal["random", "sea", "picture", "save"]


class NewGameAddress(TypedDict):
    """All that is chosen for a new game.

    `file` is the key of a save, and `terrain` the layer that a picture gave, in base64. Civs that
    are placed `by_hand` are the `starts`, as TRIBE@X,Y. A click `at` a tile puts the `tribe` there.
    """

    name: Literal["new"]
    source: NotRequired[WorldSource]
    seed: NotRequired[int | str]
    land: NotRequired[int]
    temperature: NotRequired[int]
    climate: NotRequired[int]
    age: NotRequired[int]
    file: NotRequired[str]
    terrain: NotRequired[str]
    by_hand: NotRequired[bool]
    human: NotRequired[int]
    civs: NotRequired[int]
    starts: NotRequired[list[str]]
    tribe: NotRequired[int]
    at: NotRequired[str]
    year: NotRequired[str]
    difficulty: NotRequired[int]


TableKind = Literal["cities", "units", "civs", "unit_types"]


class TableAddress(TypedDict):
    """One `page` of a table, sorted by the title of a column.

    Its rows are those of a `civ` that have the `query`. `chosen` has the paths of the selected.
    """

    name: Literal["table"]
    kind: NotRequired[TableKind]
    civ: NotRequired[int]
    query: NotRequired[str]
    sort: NotRequired[str]
    descending: NotRequired[bool]
    page: NotRequired[int]
    chosen: NotRequired[list[str]]


class RegionAddress(TypedDict):
    """The panel of the rectangle that runs east from the tile `first` to the tile `last`."""

    name: Literal["region"]
    first: str
    last: str


class AdvancesAddress(TypedDict):
    """The tree of a civ's advances."""

    name: Literal["advances"]
    civ: int


class CapitalsAddress(TypedDict):
    """The Civil war panel, on the capital in the slot `city`."""

    name: Literal["capitals"]
    city: NotRequired[int]


class PastWarAddress(TypedDict):
    """One `step` of a civil war that has happened. `war` counts them from 0."""

    name: Literal["past_war"]
    war: int
    step: NotRequired[int]


class CheckAddress(TypedDict):
    """The Check panel, with the key of an earlier save to repair from and audit by, as `other`."""

    name: Literal["check"]
    other: NotRequired[str]


class CivAddress(TypedDict):
    """The panel of a civ."""

    name: Literal["civ"]
    slot: int


class CityAddress(TypedDict):
    """The panel of a city."""

    name: Literal["city"]
    slot: int


class UnitAddress(TypedDict):
    """The panel of a unit."""

    name: Literal["unit"]
    civ: int
    slot: int


class TileAddress(TypedDict):
    """The panel of the tile `at`, which is written as x,y."""

    name: Literal["tile"]
    at: str


class UnitTypeAddress(TypedDict):
    """The panel of a type of unit."""

    name: Literal["unit_type"]
    slot: NotRequired[int]


class DiplomacyAddress(TypedDict):
    """The table of relations, in which a click toggles `flag`."""

    name: Literal["diplomacy"]
    flag: NotRequired[str]


class TreeAddress(TypedDict):
    """The fields below `path`, or those that match `query`, from number `start` on."""

    name: Literal["tree"]
    path: NotRequired[str]
    query: NotRequired[str]
    raw: NotRequired[bool]
    start: NotRequired[int]


class ReplayAddress(TypedDict):
    """One step of the capture of `city` by the civ `by`. Step 0 is the game before it."""

    name: Literal["replay"]
    city: int
    by: NotRequired[int]
    seed: NotRequired[int]
    step: NotRequired[int]


class CompareAddress(TypedDict):
    """The comparison with the save whose key is `other`."""

    name: Literal["compare"]
    other: NotRequired[str]
    swapped: NotRequired[bool]
    before: NotRequired[bool]


class TimelineAddress(TypedDict):
    """One moment of the timeline, with the values of some `paths`."""

    name: Literal["timeline"]
    moment: NotRequired[int]
    paths: NotRequired[str]


class SaveAddress(TypedDict):
    """The Save panel, set to one of the game's slots. The slot -1 is the game's own file."""

    name: Literal["save"]
    slot: NotRequired[int]
    shell: NotRequired[Literal["powershell", "cmd", "bash"]]


Address = (
    PlainAddress
    | CatalogAddress
    | NewGameAddress
    | TableAddress
    | RegionAddress
    | AdvancesAddress
    | CapitalsAddress
    | PastWarAddress
    | CheckAddress
    | CivAddress
    | CityAddress
    | UnitAddress
    | TileAddress
    | UnitTypeAddress
    | DiplomacyAddress
    | TreeAddress
    | ReplayAddress
    | CompareAddress
    | TimelineAddress
    | SaveAddress
)

# The parameters that a control on the panel itself can set.
Parameter = Literal[
    "age", "at", "by", "civ", "civs", "climate", "difficulty", "file", "flag", "human", "land",
    "moment", "other", "paths", "query", "raw", "seed", "shell", "slot", "step", "temperature",
    "terrain", "tribe", "year",
]  # fmt: skip
ParameterValue = str | int | bool
