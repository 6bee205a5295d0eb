"""The addresses of the editor's panels: a panel's name, and its parameters.

A panel's function takes the parameters of its address, under the same names.
"""

from typing import Literal, NotRequired, TypedDict


class PlainAddress(TypedDict):
    """A panel that has no parameters."""

    name: Literal["catalog", "overview", "wonders", "capitals"]


class CheckAddress(TypedDict):
    """The Check panel, with the key of an earlier save to repair from as `other`."""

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
    """One step of the capture of `city` by the civ `by`."""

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
    "by", "flag", "moment", "other", "paths", "query", "raw", "shell", "slot", "step"
]
ParameterValue = str | int | bool
